"""No test here needs a GPU: torch is made to fail, or succeed, as it does on one."""

from types import SimpleNamespace

import pytest
import torch

from app import device
from app.device import choose_device
from app.errors import InputError
from training.embeddings import run
from training.embeddings.loop import Loop

FAULTS = [
    RuntimeError("The NVIDIA driver on your system is too old (found version 11040).\nPlease update it."),
    torch.AcceleratorError("CUDA error: no kernel image is available for execution on the device"),
    torch.cuda.DeferredCudaCallError("CUDA call failed lazily at initialization"),
    AssertionError("Torch not compiled with CUDA enabled"),
]


@pytest.fixture
def cards(monkeypatch):
    """Four cards. One that is put in the result fails with that error."""
    faults, ones = {}, torch.ones

    def on_a_card(*shape, device):
        if device in faults:
            raise faults[device]
        return ones(*shape)

    monkeypatch.setattr(device, "_may_have_a_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setattr(torch, "ones", on_a_card)
    return faults


@pytest.mark.parametrize("fault", FAULTS)
def test_a_card_that_torch_cannot_use_gives_way_to_the_cpu_unless_it_was_named(cards, caplog, fault):
    cards["cuda:0"] = fault
    cause = f"torch cannot use cuda:0: {str(fault).splitlines()[0]}"
    assert (choose_device("auto"), caplog.messages) == ("cpu", [f"Using the CPU, as {cause}"])
    with pytest.raises(InputError) as refusal:
        choose_device("cuda")
    assert str(refusal.value) == f"TSQA_DEVICE is cuda, but {cause}"


@pytest.mark.parametrize(("release", "driver"), [("2.13.0+cpu", "libcuda.so.1"), ("2.13.0", None)])
def test_torch_is_not_asked_without_a_driver_or_a_build_for_it(monkeypatch, caplog, release, driver):
    monkeypatch.setattr(device, "version", lambda _: release)
    monkeypatch.setattr(device.ctypes.util, "find_library", lambda _: driver)
    monkeypatch.delattr(torch, "ones")
    assert (choose_device("auto"), caplog.messages) == ("cpu", [])


def test_each_launched_process_gets_its_own_card(cards, monkeypatch):
    assert choose_device("auto") == "cuda:0"
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "4")
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert choose_device("auto") == choose_device("cuda") == "cuda:3"
    with pytest.raises(InputError, match="CUDA_VISIBLE_DEVICES"):
        choose_device("cuda:1")


@pytest.mark.parametrize(("wanted", "expected"), [("cuda:2", ["cuda:2", False]), ("auto", [True])])
def test_training_takes_the_card_that_is_named_and_no_broken_one(cards, monkeypatch, wanted, expected):
    cards["cuda:0"], calls = FAULTS[0], []
    monkeypatch.setattr(torch.cuda, "set_device", calls.append)
    monkeypatch.setattr(run, "Accelerator", lambda cpu: calls.append(cpu))
    run.accelerator_for(wanted)
    assert calls == expected


@pytest.mark.parametrize(("major", "expected"), [(7, False), (8, True)])
def test_bf16_is_used_only_on_a_card_that_has_it(monkeypatch, tmp_path, major, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(major=major))
    monkeypatch.setattr(torch.cuda, "_check_bf16_tensor_supported", lambda _: True)  # emulated
    monkeypatch.setattr(torch, "autocast", lambda *_, enabled: enabled)
    assert Loop(SimpleNamespace(device=torch.device("cuda")), 0, tmp_path).fast_matmul() is expected
