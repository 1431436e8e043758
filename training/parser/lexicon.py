"""Distils a larger sentence encoder into one vector for each word that the parser knows."""

from collections import Counter

import numpy as np
import torch
from tqdm import trange
from transformers import AutoModel, AutoTokenizer

from app.device import fast_matmul
from app.embeddings.pretrained import pretrained
from app.language.lexicon import WIDTH, Lexicon
from app.language.words import words as words_of
from training.synthesis.domains import FILES
from training.synthesis.verbs import WORDINGS

TEACHER = "sentence-transformers/all-mpnet-base-v2"
_BATCH = 256


@torch.inference_mode()
def distil_lexicon(encoder: str) -> Lexicon:
    vocabulary = pretrained(AutoTokenizer, encoder).get_vocab()
    words = sorted((word for word in vocabulary if word.isascii() and word.isalpha()), key=vocabulary.get)
    words += sorted(_everyday_words() - set(words))
    tokenizer, teacher = pretrained(AutoTokenizer, TEACHER), pretrained(AutoModel, TEACHER)
    batches = []
    for start in trange(0, len(words), _BATCH, desc="lexicon", mininterval=30):
        tokens = tokenizer(words[start : start + _BATCH], padding=True, return_tensors="pt")
        with fast_matmul("cpu"):
            states = teacher(**tokens).last_hidden_state
        batches.append((states.float() * tokens["attention_mask"][..., None]).sum(1))
    vectors = torch.nn.functional.normalize(torch.cat(batches), dim=1)
    vectors -= vectors.mean(0)  # or any two words would seem alike
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:WIDTH].T
    return Lexicon(
        words, (127 * vectors / vectors.abs().amax(1, keepdim=True)).round().numpy().astype(np.int8)
    )


def _everyday_words() -> set[str]:
    """Such as "churn" and "headcount". Those of one file alone stay unknown, as some of a user's will be."""
    paths = [*FILES, *WORDINGS.glob("relations/*"), *WORDINGS.glob("frames/*")]
    files = Counter(word for path in paths for word in set(words_of(path.read_text("utf-8"))))
    return {word for word, count in files.items() if count > 1 and word.isascii() and word.isalpha()}
