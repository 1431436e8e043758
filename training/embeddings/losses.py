"""The losses, each summed over its batch. `gold` is (2, n): the question and the column of each answer."""

from torch import Tensor
from torch.nn import functional


def answer_loss(scores: Tensor, gold: Tensor) -> Tensor:
    """L_answer: cross-entropy under one softmax over entities and timestamps."""
    questions, columns = gold
    return -_sum_of_means(scores.log_softmax(1)[questions, columns], questions)


def contrast_loss(scores: Tensor, swapped_scores: Tensor, gold: Tensor) -> Tensor:
    """L_contrast: an answer should score higher under its own question than under the contrastive one."""
    questions, columns = gold
    margins = scores[questions, columns] - swapped_scores[questions, columns]
    return -_sum_of_means(functional.logsigmoid(margins), questions)


def order_loss(times: Tensor, others: Tensor, direction: Tensor, labels: Tensor) -> Tensor:
    """L_TO and L_order: sigmoid((t - t') . W) should say which of two times is the earlier."""
    logits = (times - others) @ direction
    return functional.binary_cross_entropy_with_logits(logits, labels.float(), reduction="sum")


def n3(subject: Tensor, relation: Tensor, time: Tensor, object_: Tensor) -> Tensor:
    """The cubed moduli of e_s, e_r * e_t and e_o."""
    squares = (
        _squared_moduli(subject),
        _squared_moduli(relation) * _squared_moduli(time),
        _squared_moduli(object_),
    )
    first, second, third = ((square * (square + 1e-12).sqrt()).sum() for square in squares)
    return first + second + third


def _squared_moduli(vectors: Tensor) -> Tensor:
    real, imaginary = vectors.square().unflatten(-1, (-1, 2)).unbind(-1)
    return real + imaginary


def _sum_of_means(values: Tensor, questions: Tensor) -> Tensor:
    """A question counts once, however many answers it has."""
    return (values / questions.bincount()[questions]).sum()
