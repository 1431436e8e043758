"""The paper's model on disk: a JSON card and one file of weights."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from app.embeddings.embedded_graph import Vocabulary
from app.embeddings.question_encoder import QuestionEncoder
from app.embeddings.question_model import QuestionModel
from app.embeddings.tcomplex import TComplEx
from app.embeddings.timeline import Timeline
from app.errors import ModelError

FORMAT = 1
CARD, WEIGHTS = "embeddings.json", "embeddings.safetensors"
_RETRAIN = "Run `tsqa train` again."


@dataclass(frozen=True)
class Checkpoint:
    vocabulary: Vocabulary
    graph: TComplEx
    encoder: QuestionEncoder
    questions: QuestionModel
    hops: int | None  # None: no subgraph

    def save(self, folder: Path) -> None:
        card = {
            "format": FORMAT,
            "encoder": self.encoder.name,
            "encoder_fingerprint": self.encoder.fingerprint,
            "rank": self.graph.rank,
            "hidden_size": self.questions.vectors.in_features,
            "time_estimation": self.questions.time_estimation,
            "hops": self.hops,
            "entity_ids": self.vocabulary.entity_ids,
            "relation_ids": self.vocabulary.relation_ids,
            "time_bounds": self.vocabulary.timeline.bounds.tolist(),
        }
        (folder / CARD).write_text(json.dumps(card), encoding="utf-8")
        save_file(_both(self.graph, self.questions).state_dict(), folder / WEIGHTS)
        (folder / WEIGHTS).chmod((folder / CARD).stat().st_mode)  # safetensors leaves it to its owner alone

    @classmethod
    def load(cls, folder: Path, device: str) -> "Checkpoint":
        try:
            card = json.loads((folder / CARD).read_bytes())
            if card["format"] != FORMAT:
                raise ModelError(
                    f"The embeddings in {folder} have format {card['format']}, not {FORMAT}. {_RETRAIN}"
                )
            encoder = QuestionEncoder(card["encoder"], device)
            if encoder.fingerprint != card["encoder_fingerprint"]:
                raise ModelError(
                    f"The embeddings in {folder} need other weights of the encoder {encoder.name} "
                    f"({card['encoder_fingerprint'][:12]}, now {encoder.fingerprint[:12]}). {_RETRAIN}"
                )
            timeline = Timeline(np.array(card["time_bounds"], dtype=np.int64))
            vocabulary = Vocabulary(card["entity_ids"], card["relation_ids"], timeline)
            graph = TComplEx(*vocabulary.sizes, card["rank"])
            questions = QuestionModel(
                encoder.size, card["hidden_size"], card["rank"], card["time_estimation"]
            )
            both = _both(graph, questions)
            both.load_state_dict(load_file(folder / WEIGHTS), assign=True)
            hops = card["hops"]
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"The embeddings in {folder} are damaged ({error!r}). {_RETRAIN}") from error
        both.to(torch.device(device)).requires_grad_(False)
        return cls(vocabulary, graph, encoder, questions, hops)


def _both(graph: TComplEx, questions: QuestionModel) -> nn.Module:
    return nn.ModuleDict({"graph": graph, "questions": questions})
