import string
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from app.embeddings.estimation import Estimator
from app.settings import Settings
from app.tables.building import facts_from_triples
from app.tables.storage.directory import ModelDirectory
from training.embeddings import Config, train_embeddings

MAYORS = ["Ada", "Ben", "Cleo", "Dev", "Eve"]
ROWS = [
    *(
        (name, "position held", "Mayor", f"{2000 + 3 * n}", f"{2002 + 3 * n}")
        for n, name in enumerate(MAYORS)
    ),
    ("Fay", "position held", "Judge", "2000", "2005"),
    ("Gus", "position held", "Judge", "2006", ""),
    ("Flood", "event type", "disaster", "2007", "2007"),
    ("Ada", "member of", "Choir", "", ""),
]


@pytest.fixture(scope="session")
def town_rows():
    return ROWS


@pytest.fixture(scope="session")
def town():
    return facts_from_triples(ROWS)


@pytest.fixture(scope="session")
def save_encoder():
    """Saves a tiny BERT with random weights, which is enough to tell a few wordings apart."""

    def save(folder: Path, seed: int) -> Path:
        words = "who what when was the in name date before after first last during become did".split()  # noqa: SIM905
        letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]
        torch.manual_seed(seed)
        sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
        BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
        BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def write_config(tmp_path_factory, save_encoder):
    tiny = save_encoder(tmp_path_factory.mktemp("encoder"), 0)

    def write(steps=6, graph="", questions="", encoder=tiny):
        path = tmp_path_factory.mktemp("config") / "config.toml"
        schedule = f"min_steps = {steps}\nmax_steps = {steps}\nbatch_size = 64"
        path.write_text(
            f"[graph]\nrank = 16\n{schedule}\n{graph}\n"
            f"[questions]\nencoder = '{encoder}'\nhidden_size = 32\n"
            f"learning_rate = 0.01\n{schedule}\n{questions}"
        )
        return path

    return write


@pytest.fixture(scope="session")
def new_directory(tmp_path_factory, town):
    def create(facts=town):
        directory = ModelDirectory(tmp_path_factory.mktemp("model") / "model")
        directory.replace_facts(facts)
        return directory

    return create


@pytest.fixture(scope="session")
def exports(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def open_estimator(exports):
    return lambda folder, facts, **settings: Estimator(folder, facts, Settings(cache_dir=exports, **settings))


@pytest.fixture(scope="session")
def town_embeddings(new_directory, write_config):
    directory = new_directory()
    train_embeddings(directory, None, Config.read(write_config(steps=300)), "cpu")
    return directory.part("embeddings")
