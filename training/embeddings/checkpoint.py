"""What a training run gives."""

from dataclasses import dataclass
from pathlib import Path

from safetensors.torch import save_file
from torch import nn

from app.embeddings.embedded_graph import Vocabulary
from app.embeddings.files import CARD, WEIGHTS, Card
from app.embeddings.question_encoder import QuestionEncoder
from app.embeddings.question_model import QuestionModel
from app.embeddings.tcomplex import TComplEx


@dataclass(frozen=True)
class Checkpoint:
    vocabulary: Vocabulary
    graph: TComplEx
    encoder: QuestionEncoder
    questions: QuestionModel
    hops: int | None

    def save(self, folder: Path) -> None:
        Card(
            encoder=self.encoder.name,
            encoder_fingerprint=self.encoder.fingerprint,
            rank=self.graph.rank,
            hidden_size=self.questions.vectors.in_features,
            time_estimation=self.questions.time_estimation,
            hops=self.hops,
            entity_ids=self.vocabulary.entity_ids,
            relation_ids=self.vocabulary.relation_ids,
            time_bounds=self.vocabulary.timeline.bounds.tolist(),
        ).write(folder)
        both = nn.ModuleDict({"graph": self.graph, "questions": self.questions})
        save_file(both.state_dict(), folder / WEIGHTS)
        (folder / WEIGHTS).chmod((folder / CARD).stat().st_mode)  # safetensors leaves it to its owner alone
