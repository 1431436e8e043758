"""Why a question has no reading, in its own words."""

from itertools import groupby

from app.answering.verdict import Verdict
from app.language.mentions import unknown_names

_BLAMED = -0.2  # a word's log-probability of standing in no reading's way
_RIVALLING = 0.15


def why_unread(verdict: Verdict) -> str:
    question = verdict.scene.question
    clear = next(iter(verdict.scores.of.values())).clear[0, 1:].tolist()
    is_blamed = [score < _BLAMED for score in clear]
    if any(is_blamed):
        for start, end in unknown_names(question.words, question.mentions):
            if any(is_blamed[start:end]):  # one strange word makes the whole name strange
                is_blamed[start:end] = [True] * (end - start)
        runs = [list(run) for blamed, run in groupby(range(len(clear)), is_blamed.__getitem__) if blamed]
        quotes = " or ".join(f"“{question.quote((run[0], run[-1] + 1))}”" for run in runs[:3])
        return f"Nothing in the tables fits {quotes}."
    if len(verdict.rivals) > 1 and verdict.rivals[1].probability > _RIVALLING:
        return "The question can be read in several ways, which give different answers."
    return "It is not clear that the tables can answer this."
