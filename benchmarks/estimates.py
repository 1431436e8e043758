"""How far the estimate of a missing date is off, beside the plain guess from the neighbouring facts.

python -m benchmarks.estimates SOURCE OUT

A fifth of the rows lose their dates. It trains the embeddings of the model directory OUT, and resumes.
"""

from pathlib import Path

import numpy as np
import typer

from app.answering.dating import guess_for, moments_around
from app.answering.query import now, second_in
from app.embeddings.estimation import Estimator
from app.settings import Settings
from app.tables.building import read_facts
from app.tables.facts import Facts, Row
from app.tables.storage.directory import ModelDirectory
from app.tables.time import FOREVER, UNKNOWN, calendar_day
from training.embeddings import train_embeddings

SHARE, SEED, MOST_ROWS = 0.2, 0, 3000


def blank(facts: Facts) -> dict[Row, list[int]]:
    """Takes the dates from some rows, and gives what they were."""
    rng, truths = np.random.default_rng(SEED), dict[Row, list[int]]()
    for number, table in enumerate(facts.tables):
        blanked = (rng.random(len(table.times)) < SHARE) & (abs(table.times) < FOREVER).all(1)
        truths |= {Row(number, row): table.times[row].tolist() for row in np.flatnonzero(blanked).tolist()}
        table.times = np.where(blanked[:, None], [*UNKNOWN, *UNKNOWN], table.times)
    facts.version += "-blanked"
    return truths


def years_off(second: int, truth: list[int]) -> int:
    year, first, last = (calendar_day(each)[0] for each in (second, truth[0], truth[-1]))
    return max(first - year, year - last, 0)


def main(source: Path, out: Path) -> None:
    facts, directory = read_facts(source)[0], ModelDirectory(out)
    truths = blank(facts)
    directory.replace_facts(facts)
    if not directory.part("embeddings"):
        train_embeddings(directory)
    embeddings = directory.part("embeddings")
    assert embeddings is not None
    estimator, as_of = Estimator(embeddings, facts, Settings()), second_in(None, now())
    errors, chances = [], []
    for row in list(truths)[:: len(truths) // MOST_ROWS + 1]:
        guess, around = guess_for(row, facts, estimator, as_of), moments_around(row, facts)
        if guess and len(around):
            plain = int(np.median(around))
            errors.append([years_off(second, truths[row]) for second in (sum(guess.date) // 2, plain)])
            chances.append(guess.chance)
    print(f"| {len(errors)} rows | median error, years | mean | within the row's years |\n|---|---|---|---|")
    for name, own in zip(("the estimate", "the plain guess"), np.array(errors).T, strict=True):
        print(f"| {name} | {np.median(own):.0f} | {own.mean():.1f} | {(own == 0).mean():.3f} |")
    print(f"\nThe estimates' mean chance is {np.mean(chances):.3f}.")


if __name__ == "__main__":
    typer.run(main)
