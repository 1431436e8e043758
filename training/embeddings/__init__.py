"""Trains the paper's model: time-aware graph embeddings, then the question model on top of them."""

from training.embeddings.config import Config
from training.embeddings.question_stage import Example
from training.embeddings.run import fit_embeddings, train_embeddings

__all__ = ["Config", "Example", "fit_embeddings", "train_embeddings"]
