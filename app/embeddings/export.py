"""Exports the paper's networks to ONNX: `python -m app.embeddings.export encoder|scorers EMBEDDINGS OUT`."""

import sys
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from app.embeddings.files import RETRAIN, Card, mapped_weights
from app.embeddings.grounding import SLOTS
from app.embeddings.question_model import QuestionModel
from app.embeddings.runtime import DATING, ENCODER, QUESTIONS, TOKENIZER
from app.embeddings.tcomplex import Dating
from app.errors import ModelError
from app.exports import failing_in_one_line, write_onnx


def export_encoder(folder: Path, out: Path) -> None:
    """Not in int8, as the parser's is: the question model magnifies small differences between questions."""
    from app.embeddings.question_encoder import QuestionEncoder  # transformers takes seconds to import

    card = Card.read(folder)
    encoder = QuestionEncoder(card.encoder, "cpu")
    if encoder.fingerprint != card.encoder_fingerprint:
        raise ModelError(
            f"The embeddings in {folder} need other weights of the encoder {encoder.name} "
            f"({card.encoder_fingerprint[:12]}, now {encoder.fingerprint[:12]}). {RETRAIN}"
        )
    encoder.tokenizer.save(str(out / TOKENIZER))
    _export(encoder, out / ENCODER, ["encoded"], ids=_whole(2, 5))
    # ONNX Runtime maps weights that are in a file of their own.
    onnx.save(onnx.load(out / ENCODER), out / ENCODER, save_as_external_data=True, location="encoder.bin")
    (out / "encoder.bin").chmod((out / ENCODER).stat().st_mode)


def export_scorers(folder: Path, out: Path) -> None:
    card = Card.read(folder)
    weights = {name: torch.tensor(array) for name, array in mapped_weights(folder, "questions").items()}
    encoder_size, table = len(weights["centre"]), torch.ones(7, 2 * card.rank)
    model = QuestionModel(encoder_size, card.hidden_size, card.rank, card.time_estimation)
    model.load_state_dict(weights)
    _export(
        model,
        out / QUESTIONS,
        ["answers", "likely", "t_q"],
        entities=table,
        times=table.clone(),
        encoded=torch.ones(2, encoder_size),
        texts=_whole(2),
        slots=_whole(2, SLOTS),
        slot_columns=_whole(2, SLOTS),
        dates=_whole(2, 2),
        rows=_whole(4),
        steps=_whole(5),
        allowed=_whole(2, 4 + 5).bool(),
    )
    tables = {name: table.clone() for name in ("entities", "links", "times")}
    _export(Dating(), out / DATING, ["chances"], **tables, triples=_whole(2, 3))


def _whole(*shape: int) -> Tensor:
    return torch.ones(shape, dtype=torch.long)


def _export(module: nn.Module, path: Path, outputs: list[str], **samples: Tensor) -> None:
    """Any size of any sample may differ later."""
    axes = {name: {at: f"{name}_{at}" for at in range(sample.ndim)} for name, sample in samples.items()}
    write_onnx(module, path, samples, axes, outputs)


if __name__ == "__main__":
    export = {"encoder": export_encoder, "scorers": export_scorers}[sys.argv[1]]
    with failing_in_one_line():
        export(Path(sys.argv[2]), Path(sys.argv[3]))
