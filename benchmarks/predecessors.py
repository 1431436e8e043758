"""How many predecessors in an office the embeddings alone get right, with no such question in training.

    python -m benchmarks.predecessors [TABLE] [--office NAME]

Every generated before or after question about the office is left out, in every wording.
"""

import argparse
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from app.embeddings.estimate import MaskedQuestion
from app.embeddings.estimation import Estimator
from app.embeddings.graph import START_FIRST, SUBJECT, Graph
from app.language.placeholders import NAME
from app.settings import Settings
from app.tables.building import read_facts
from training.embeddings import Config, fit_embeddings
from training.embeddings.generation import generate_questions

DEMO = Path(__file__).parent.parent / "model_artifacts" / "demo" / "facts.csv"
WORDING = f"Who was the {NAME} before {NAME}?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", type=Path, nargs="?", default=DEMO)
    parser.add_argument("--office", default="President of the United States")
    parser.add_argument("--keep", action="store_true", help="leave nothing out, as `tsqa train` does")
    arguments = parser.parse_args()

    facts, _ = read_facts([arguments.table])
    graph = Graph.of(facts)
    if not (offices := facts.entities_labelled(arguments.office)):
        parser.error(f"{arguments.table} has no {arguments.office!r}")
    office, config, started = offices[0], Config(), time.process_time()
    examples = [
        each
        for each in generate_questions(graph, config.questions.max_generated, config.seed)
        if arguments.keep or not (each.type == "before_after" and office in each.question.entities)
    ]
    with TemporaryDirectory() as folder:
        fit_embeddings(facts, examples, config, Path(folder)).save(Path(folder))
        print(f"Trained on {len(examples)} questions in {time.process_time() - started:.0f} s of CPU")
        estimator = Estimator(Path(folder), facts, Settings())

    terms = graph.triples[graph.edges(office)[1]]
    predecessors = defaultdict(set)
    for earlier, later in pairwise(terms[terms[:, START_FIRST].argsort(), SUBJECT].tolist()):
        if earlier != later:
            predecessors[later].add(earlier)
    estimates = estimator.score([MaskedQuestion(WORDING, (office, holder)) for holder in predecessors])
    for k in 1, 3:
        pairs = zip(estimates, predecessors.values(), strict=True)
        right = sum(any(answer.value in gold for answer in estimate.answers[:k]) for estimate, gold in pairs)
        print(f"Hits@{k}: {right} of {len(predecessors)}")


if __name__ == "__main__":
    main()
