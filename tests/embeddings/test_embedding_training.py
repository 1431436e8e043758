import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import training
from app.embeddings.estimate import MaskedQuestion
from app.embeddings.files import WEIGHTS
from app.errors import InputError
from app.tables.building import facts_from_triples
from app.tables.facts import Row
from app.tables.time import Period
from training.embeddings import Config, loop, train_embeddings
from training.embeddings.graph_stage import GraphStage
from training.embeddings.question_stage import QuestionStage

ROOT = Path(training.__file__).parent.parent
LAUNCHED = """
import sys
from pathlib import Path
import torch
from app.tables.storage.directory import ModelDirectory
from training.embeddings import Config, train_embeddings
torch.cpu.get_capabilities = dict
train_embeddings(ModelDirectory(sys.argv[1]), None, Config.read(Path(sys.argv[2])), "cpu")
assert torch.distributed.get_world_size() == 2
"""


def weights_of(directory):
    return load_file(directory.part("embeddings") / WEIGHTS)


def trained(directory, config):
    train_embeddings(directory, None, Config.read(config), "cpu")
    return weights_of(directory)


@pytest.fixture(scope="module")
def plain(new_directory, write_config):
    return trained(new_directory(), write_config())


@pytest.mark.parametrize(("stage", "method"), [(GraphStage, "step"), (QuestionStage, "_step")])
def test_an_interrupted_run_resumes_to_the_same_weights(
    new_directory, write_config, plain, monkeypatch, stage, method
):
    directory, step, taken = new_directory(), getattr(stage, method), []

    def interrupted_once(self, number, *arguments):
        taken.append(number)
        if taken == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return step(self, number, *arguments)

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(stage, method, interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        trained(directory, write_config())
    assert directory.part("embeddings") is None
    torch.testing.assert_close(trained(directory, write_config()), plain)
    assert taken == [0, 1, 2, 3, 3, 4, 5]
    assert not list(directory.scratch("embeddings").iterdir())


def test_two_launched_processes_train_what_one_does(new_directory, write_config, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)  # bf16 rounds differently when a batch is split
    alone = trained(new_directory(), write_config())
    directory = new_directory()
    (tmp_path / "train.py").write_text(LAUNCHED)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # --multi_gpu only picks the launcher that starts several processes; they then run on the CPU.
    launch = ["accelerate.commands.launch", "--multi_gpu", "--num_processes=2", f"--main_process_port={port}"]
    subprocess.run(
        [sys.executable, "-m", *launch, tmp_path / "train.py", directory.path, write_config()],
        env=os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"},
        check=True,
    )
    for name, weights in weights_of(directory).items():
        assert (weights - alone[name]).norm() <= 0.001 * alone[name].norm(), name


def test_time_order_makes_a_direction_that_sorts_the_timestamps(town_embeddings):
    weights = load_file(town_embeddings / WEIGHTS)
    assert (weights["graph.times"][:-1] @ weights["graph.order"]).diff().max() < 0


@pytest.mark.parametrize(
    ("setting", "idle"),
    [
        ({"graph": "time_order = false"}, "graph.order"),
        ({"questions": "contrastive = false"}, "questions.order"),
    ],
)
def test_a_loss_that_is_switched_off_trains_nothing(new_directory, write_config, plain, setting, idle):
    assert plain[idle].any()
    assert not trained(new_directory(), write_config(**setting))[idle].any()


def test_without_time_estimation_its_layer_is_unused(new_directory, write_config, plain):
    off = trained(new_directory(), write_config(questions="time_estimation = false"))
    assert plain["questions.estimate.weight"].triu(1).any()
    assert not off["questions.estimate.weight"].triu(1).any()


@pytest.mark.parametrize(("setting", "count"), [("hops = 1", 2), ("hops = 2", 3), ("subgraph = false", 12)])
def test_the_subgraph_setting_decides_the_candidates(
    new_directory, write_config, open_estimator, town, setting, count
):
    directory = new_directory()
    trained(directory, write_config(questions=setting))
    question = MaskedQuestion("What was [name]?", (town.entity_number("Fay"),))
    assert len(open_estimator(directory.part("embeddings"), town).score([question])[0].entities) == count


def test_a_graph_without_any_date_still_trains(new_directory, write_config, open_estimator):
    facts = facts_from_triples([("Ada", "member of", "Choir", "", "")])
    directory = new_directory(facts)
    assert all(weights.isfinite().all() for weights in trained(directory, write_config()).values())
    estimator = open_estimator(directory.part("embeddings"), facts)
    (estimate,) = estimator.score([MaskedQuestion("Who was [name] in [date]?", (0,), Period.of(2000))])
    assert (len(estimate.entities), estimate.timestamps) == (2, ())
    assert estimator.when(Row(0, 0)) is None


def test_labelled_questions_teach_their_own_wording(new_directory, write_config, open_estimator, town):
    question, choir = (
        MaskedQuestion("Where did [name] sing?", (town.entity_number("Ada"),)),
        town.entity_number("Choir"),
    )
    directory = new_directory()
    train_embeddings(directory, [(question, [choir])], Config.read(write_config(steps=30)), "cpu")
    (estimate,) = open_estimator(directory.part("embeddings"), town).score([question])
    assert (estimate.answers[0].value, round(estimate.answers[0].probability)) == (choir, 1)


def test_questions_about_another_graph_are_refused(new_directory, write_config):
    with pytest.raises(InputError, match="None of the 1 questions"):
        train_embeddings(
            new_directory(), [(MaskedQuestion("Who?", ()), [0])], Config.read(write_config()), "cpu"
        )


def test_every_committed_configuration_reads_and_is_distinct():
    paths = list((ROOT / "training" / "configs").glob("*.toml"))
    assert len({Config.read(path) for path in paths}) == len(paths)
    assert Config.read(ROOT / "training" / "configs" / "default.toml") == Config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[graph]\nranks = 3", "'ranks' is not one of epochs"),
        ("[graph]\nrank = 'big'", "rank must be of type int"),
        ("[questions]\nhops = 0", "hops must be positive"),
        ("rank =", "line 1|end of document"),
    ],
)
def test_a_bad_configuration_names_its_fault(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Config.read(tmp_path / "bad.toml")
