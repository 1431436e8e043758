"""Draws labelled questions on made-up tables, from `training/wordings`."""

from collections.abc import Iterator

from training.lessons import Lesson


def lessons(count: int, seed: int) -> Iterator[Lesson]:
    """The same for the same seed. Lessons that share their facts come one after another."""
    # Imported here so that `python -m training.synthesis.domains` does not find itself loaded already.
    from training.synthesis.drawing import draw

    return draw(count, seed)
