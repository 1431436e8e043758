"""Runs the network through torch: on a GPU, and in training."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoTokenizer

from app.embeddings.pretrained import pretrained
from app.errors import ModelError
from app.language.lexicon import Floats
from app.parsing.files import WEIGHTS, Card, digest_of
from app.parsing.network import Network
from app.parsing.pieces import WordPieces
from app.parsing.scores import Inputs, TableScores, padded, unpadded


class TorchRuntime:
    def __init__(self, encoder: str, layers: int, device: str, seed: int = 0) -> None:
        self.encoder, self.layers, self.device = encoder, layers, torch.device(device)
        self.pieces = WordPieces(pretrained(AutoTokenizer, encoder).backend_tokenizer)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = Network(encoder, layers)
        self._fingerprint = hashlib.sha256(
            self.network.encoder.bert.embeddings.word_embeddings.weight.numpy().data
        )
        self.network.to(self.device).eval()

    @classmethod
    def load(cls, folder: Path, device: str) -> "TorchRuntime":
        card = Card.read(folder)
        if digest_of(folder) != card.weights_digest:
            raise ModelError(f"The parser's weights in {folder} are damaged.")
        runtime = cls(card.encoder, card.layers, device)
        if runtime._fingerprint.hexdigest() != card.encoder_fingerprint:
            raise ModelError(f"The parser in {folder} was trained on another release of {card.encoder}.")
        runtime.network.load_state_dict(load_file(folder / WEIGHTS), strict=False)
        return runtime

    def save(self, folder: Path) -> Card:
        trained = {
            name: p.detach().half().cpu() for name, p in self.network.named_parameters() if p.requires_grad
        }
        save_file(trained, folder / WEIGHTS)
        (folder / WEIGHTS).chmod(0o644)
        card = Card(self.encoder, self.layers, self._fingerprint.hexdigest(), digest_of(folder))
        card.write(folder)
        return card

    @property
    def weights(self) -> list[float]:
        return self.network.terms.tolist()

    def batched(self, inputs: Sequence[Inputs]) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array).to(self.device) for name, array in padded(inputs).items()}

    @torch.inference_mode()
    def encode(self, inputs: Sequence[Inputs]) -> list[tuple[Floats, Floats]]:
        states, tables = (output.cpu().numpy() for output in self.network.encoder(**self.batched(inputs)))
        return [
            (states[n, : 1 + len(each["firsts"])], tables[n, :, : len(each["word_table"])])
            for n, each in enumerate(inputs)
        ]

    @torch.inference_mode()
    def score(self, inputs: Sequence[Sequence[Inputs]]) -> list[TableScores]:
        every = [each for own in inputs for each in own]
        return unpadded((out.cpu().numpy() for out in self.network.scorer(**self.batched(every))), every)
