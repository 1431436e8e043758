"""A training run from end to end."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from accelerate import Accelerator

from app.device import choose_device
from app.embeddings.embedded_graph import EmbeddedGraph, Vocabulary
from app.embeddings.files import FORMAT
from app.embeddings.graph import Graph
from app.embeddings.question_encoder import QuestionEncoder
from app.errors import InputError
from app.tables.facts import Facts
from app.tables.storage.directory import ModelDirectory
from training.embeddings.checkpoint import Checkpoint
from training.embeddings.config import Config
from training.embeddings.generation import generate_questions
from training.embeddings.graph_stage import fit_graph
from training.embeddings.loop import Loop
from training.embeddings.question_stage import Example, QuestionStage, lessons_from

PART = "embeddings"


def train_embeddings(
    directory: ModelDirectory,
    examples: Sequence[Example] | None = None,
    config: Config | None = None,
    device: str = "auto",
) -> None:
    """Adds or replaces the directory's embeddings. After a kill, the same call goes on from where it was."""
    facts, scratch = directory.facts(), directory.scratch(PART)
    checkpoint = fit_embeddings(facts, examples, config or Config(), scratch, device)
    accelerator = accelerator_for(device)
    if accelerator.is_main_process:
        with directory.writing(PART) as folder:
            checkpoint.save(folder)
        shutil.rmtree(scratch, ignore_errors=True)
    accelerator.wait_for_everyone()


def fit_embeddings(
    facts: Facts, examples: Sequence[Example] | None, config: Config, scratch: Path, device: str = "auto"
) -> Checkpoint:
    """Runs that share `scratch` also share each stage whose inputs and settings are the same."""
    graph = Graph.of(facts)
    if not len(graph.triples):
        raise InputError("No row has a name, so there are no embeddings to train.")
    accelerator = accelerator_for(device)

    def loop(stage: str, *inputs: object) -> Loop:
        digest = hashlib.sha256(repr((FORMAT, facts.version, config.seed, config.graph, inputs)).encode())
        return Loop(accelerator, config.seed, scratch / f"{stage}-{digest.hexdigest()[:16]}.safetensors")

    # Whatever can be refused comes before the long stages.
    encoder = QuestionEncoder(config.questions.encoder, accelerator.device)
    embedded = EmbeddedGraph(graph, Vocabulary.of(graph))
    if examples is None:
        examples = generate_questions(graph, config.questions.max_generated, config.seed)
    lessons = lessons_from(examples, embedded)

    embeddings = fit_graph(embedded, config.graph, loop("graph"))
    second = loop("questions", config.questions, encoder.fingerprint, examples)
    stage = QuestionStage(embedded, embeddings, encoder, lessons, config.questions, second)
    return Checkpoint(embedded.vocabulary, embeddings, encoder, stage.fit(), stage.finder.hops)


def accelerator_for(device: str) -> Accelerator:
    if (chosen := choose_device(device)) != "cpu":
        torch.cuda.set_device(chosen)  # a lone process's Accelerator takes the current card
    return Accelerator(cpu=chosen == "cpu")
