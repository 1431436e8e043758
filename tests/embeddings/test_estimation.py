import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from app.embeddings import estimation
from app.embeddings.estimate import Estimate, MaskedQuestion
from app.embeddings.estimation import Estimator
from app.embeddings.files import CARD, WEIGHTS, Card
from app.embeddings.question_encoder import QuestionEncoder
from app.embeddings.question_model import QuestionModel
from app.errors import ModelError
from app.settings import Settings
from app.tables.building import facts_from_triples
from app.tables.facts import LINKS_PER_TABLE, Row
from app.tables.time import Period
from tests.service.demo import with_the_parser_exported


@pytest.fixture(scope="module")
def estimator(open_estimator, town_embeddings, town):
    return open_estimator(town_embeddings, town)


def rows_of(facts, name):
    edges = facts.edges(facts.entity_number(name)).T.tolist()
    return [Row(link // LINKS_PER_TABLE, number) for link, number in edges]


def holder_in(facts, year, office="Mayor"):
    return MaskedQuestion("Who was the [name] in [date]?", (facts.entity_number(office),), Period.of(year))


def test_the_holder_at_a_date_comes_first(estimator, town):
    estimates = estimator.score([holder_in(town, year) for year in (2001, 2007, 2013)])
    assert [town.labels[estimate.answers[0].value] for estimate in estimates] == ["Ada", "Cleo", "Eve"]


def test_a_when_question_ranks_a_timestamp_first(estimator, town):
    entities = town.entity_number("Ben"), town.entity_number("Mayor")
    (estimate,) = estimator.score([MaskedQuestion("When did [name] become [name]?", entities)])
    assert estimate.answers[0].value == estimate.times[0].value == Period.of(2003)


def test_the_unsaid_time_falls_in_the_answers_tenure(estimator, town):
    entities = town.entity_number("Mayor"), town.entity_number("Dev")
    (estimate,) = estimator.score([MaskedQuestion("Who was the [name] before [name]?", entities)])
    assert town.labels[estimate.answers[0].value] == "Cleo"
    assert estimate.times[0].value in set(map(Period.of, (2006, 2007, 2008)))


def test_candidates_are_the_subgraph_under_one_softmax(estimator, town):
    (estimate,) = estimator.score([MaskedQuestion("When was [name]?", (town.entity_number("Fay"),))])
    assert {town.labels[candidate.value] for candidate in estimate.entities} == {"Fay", "Judge"}
    assert {candidate.value for candidate in estimate.timestamps} == set(map(Period.of, range(2000, 2006)))
    assert sum(candidate.probability for candidate in estimate.answers) == pytest.approx(1, abs=1e-5)
    assert sum(candidate.probability for candidate in estimate.times) == pytest.approx(1, abs=1e-5)


def test_batching_and_caching_change_no_score(estimator, open_estimator, town_embeddings, town):
    questions = [
        holder_in(town, 2004),
        MaskedQuestion("Who?", ()),
        holder_in(town, 2004, "Judge")._replace(text="[name]"),
    ]
    plain = open_estimator(town_embeddings, town, cache=False)
    for question, batched in zip(questions, estimator.score(questions), strict=True):
        alone = {c.value: c.score for c in plain.score([question])[0].answers}
        assert {c.value: c.score for c in batched.answers} == pytest.approx(alone, abs=1e-3)


def test_embeddings_follow_their_ids_when_the_graph_changes(open_estimator, town_embeddings, town, town_rows):
    kept = [row for row in town_rows if row[0] != "Eve"]
    changed = facts_from_triples([("Aaron", "admires", "Mayor", "2007", "2007"), *kept])
    estimator = open_estimator(town_embeddings, town)
    estimator.use(changed)
    known, new = estimator.score([holder_in(changed, 2007), holder_in(changed, 2007, "Aaron")])
    assert changed.labels[known.answers[0].value] == "Cleo"
    assert {changed.labels[c.value] for c in known.entities} == {"Mayor", "Ada", "Ben", "Cleo", "Dev"}
    assert new == Estimate()
    assert estimator.when(*rows_of(changed, "Aaron")) is None


def test_a_fact_is_likeliest_at_its_own_step(estimator, town):
    steps, chances = estimator.when(*rows_of(town, "Flood"))
    assert Period(*steps[:, chances.argmax()]) == Period.of(2007)
    assert chances.sum() == pytest.approx(1)


class ThroughTorch:
    """The modules that were trained, in place of their exports."""

    def __init__(self, folder):
        card, self.weights = Card.read(folder), load_file(folder / WEIGHTS)
        self.encoder = QuestionEncoder(card.encoder, "cpu")
        self.model = QuestionModel(self.encoder.size, card.hidden_size, card.rank, card.time_estimation)
        torch.nn.ModuleDict({"questions": self.model}).load_state_dict(self.weights, strict=False)

    def encode(self, text):
        return self.encoder.encode([text, "Who was the first to be asked in a longer text?"])[0].numpy()

    def score(self, encoded, batch):
        tables = self.weights["graph.entities"], self.weights["graph.times"]
        batch = {name: torch.as_tensor(array) for name, array in batch.items()}
        scores = self.model(*tables, torch.as_tensor(encoded), torch.arange(len(encoded)), **batch)
        return scores.answers.detach().numpy(), scores.likely.detach().numpy()


def test_the_exports_score_as_the_trained_modules_do(estimator, town_embeddings, town, monkeypatch):
    names = tuple(map(town.entity_number, ("Mayor", "Dev", "Gus", "Flood")))
    questions = [
        holder_in(town, 2004),
        MaskedQuestion("Who was [name] before [name] and [name] in [name]?" * 20, names),
        MaskedQuestion("", names[:2], Period(Period.of(2002).first, Period.of(2009).last)),
    ]
    monkeypatch.setattr(estimation, "Runtime", lambda folder, *_: ThroughTorch(folder))
    plain = Estimator(town_embeddings, town, Settings())
    for fast, expected in zip(estimator.score(questions), plain.score(questions), strict=True):
        scores = [{c.value: c.score for c in each.answers} for each in (fast, expected)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-3)


SERVED = """
import sys
from datetime import date
from pathlib import Path
from app.answering.query import Query
from app.api.live import LiveModel
from app.api.served import Served
from app.settings import Settings
pipeline = LiveModel(Served(Path(sys.argv[1])), Settings(device="cpu", cache_dir=sys.argv[2])).pipeline
assert "estimator" in vars(pipeline)
(reply,) = pipeline.answer([Query("Who was the Mayor in 2007?", date(2024, 1, 1), explain=True)])
assert reply["candidates"]["entities"] and not {"torch", "transformers"} & sys.modules.keys()
assert "embeddings.safetensors" in Path("/proc/self/maps").read_text()
"""


def test_a_worker_maps_the_embeddings_at_start_and_explains_without_torch(town_embeddings, exports):
    command = [sys.executable, "-c", SERVED, town_embeddings.parents[1], with_the_parser_exported(exports)]
    subprocess.run(command, check=True)


@pytest.fixture
def copied(town_embeddings, tmp_path):
    return shutil.copytree(town_embeddings, tmp_path / "part")


def change_card(folder, **changes):
    (folder / CARD).write_text(json.dumps(json.loads((folder / CARD).read_text()) | changes))


def test_an_encoder_with_other_weights_is_refused(copied, town, save_encoder, tmp_path):
    change_card(copied, encoder=str(save_encoder(tmp_path / "other", 1)))
    with pytest.raises(ModelError, match="other weights of the encoder"):
        Estimator(copied, town, Settings(cache_dir=copied.parent))


def test_an_offline_first_start_says_what_is_missing_and_leaves_no_export(copied, town, monkeypatch):
    change_card(copied, encoder="sentence-transformers/all-MiniLM-L6-v2")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(copied.parent / "hub"))
    with pytest.raises(ModelError, match=r"Cannot download the encoder \S+MiniLM-L6-v2\. Connect once"):
        Estimator(copied, town, Settings(cache_dir=copied.parent / "cache"))
    assert not list((copied.parent / "cache").iterdir())


def test_another_format_is_refused(copied, town):
    change_card(copied, format=2)
    with pytest.raises(ModelError, match="format 2, not 1"):
        Estimator(copied, town, Settings(cache_dir=copied.parent))


@pytest.mark.parametrize("name", [CARD, WEIGHTS])
def test_a_truncated_file_is_refused(copied, town, name):
    (copied / name).write_bytes((copied / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=r"damaged.*tsqa train"):
        Estimator(copied, town, Settings(cache_dir=copied.parent))
