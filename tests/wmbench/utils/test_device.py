"""The GPUs here are stand-ins, whose tensors lie on the CPU."""

import json
import os
import pickle
from contextlib import ExitStack
from pathlib import Path

import pytest
import torch
from torch.overrides import TorchFunctionMode

import wmbench
from wmbench.scoring.cache.fingerprint import take_fingerprint
from wmbench.scoring.parallel.work_items import LoadPlugins
from wmbench.scoring.parallel.worker_context import WorkerContext
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.instrument import check_alike
from wmbench.synthetic.demo.clips import CLIPS
from wmbench.utils import device

NO_KERNELS = "CUDA error: no kernel image is available for execution on the device"
ONE_VIDEO = ("--suite", "demo", "--task", "pick", "--episode", 0, "--jobs", 1)


class StandIn(TorchFunctionMode):
    def __init__(self, kernels):
        super().__init__()
        self.kernels = kernels

    def __torch_function__(self, function, _types, arguments=(), keywords=None):
        if str((keywords or {}).get("device")) == "cuda":
            if not self.kernels:
                raise RuntimeError(f"{NO_KERNELS}\nFor debugging consider passing CUDA_LAUNCH_BLOCKING=1")
            keywords = keywords | {"device": "cpu"}
        return function(*arguments, **keywords or {})


@pytest.fixture
def plug_in(monkeypatch):
    def forget():
        device.gpu_fault.cache_clear()
        device._say_once.cache_clear()

    def plug(kernels):
        monkeypatch.delenv(device.VARIABLE, raising=False)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        stack.enter_context(StandIn(kernels))
        stack.callback(forget)
        forget()

    with ExitStack() as stack:
        yield plug


def device_of(run):
    return json.loads(Path(run, "run.json").read_text())["extractor"]["device"]


def test_a_gpu_without_kernels_leaves_scoring_to_the_cpu(cli, plug_in):
    plug_in(kernels=False)
    outcome = cli("score", CLIPS[0].path, *ONE_VIDEO, "--out", "run")
    assert (outcome.status, outcome.err) == (0, f"The GPU cannot be used, so the CPU is: {NO_KERNELS}.\n")
    assert (device_of("run"), wmbench.load_run("run").rows[0].success) == ("cpu", True)
    outcome = cli("score", CLIPS[0].path, *ONE_VIDEO, "--out", "other", "--device", "cuda")
    assert (outcome.status, outcome.err) == (2, f"The device cuda cannot be used: {NO_KERNELS}. Give --device cpu.\n")
    assert not Path("other").exists()


def test_the_device_holds_for_one_command_and_is_no_part_of_the_instrument(cli, plug_in):
    plug_in(kernels=True)
    Path("video.mp4").write_text("broken")
    cli("score", "video.mp4", *ONE_VIDEO, "--out", "named", "--device", "cpu")
    cli("score", "video.mp4", *ONE_VIDEO, "--out", "default")
    assert (device_of("named"), device_of("default"), device.VARIABLE in os.environ) == ("cpu", "cuda", False)
    check_alike([wmbench.load_run("named"), wmbench.load_run("default")])
    assert "Choose from: cpu, cuda" in cli("score", "video.mp4", *ONE_VIDEO, "--device", "gpu").err


def test_an_order_takes_the_device_to_a_clusters_worker(plug_in):
    plug_in(kernels=True)
    with device.using_device("cpu"):
        sent = pickle.dumps(LoadPlugins(pipeline=Pipeline("mujoco", "idm"), code=take_fingerprint("mujoco", "idm")))
    (context := WorkerContext()).load(order := pickle.loads(sent))
    assert context.pipeline(order).description.extractor["device"] == "cpu"


@pytest.mark.skipif(torch.cuda.is_available(), reason="gsplat may have been compiled")
def test_a_gpu_without_the_cuda_toolkit_leaves_fitting_to_the_cpu(cli, plug_in, monkeypatch):
    def stop(chosen, *_):
        raise wmbench.WmbenchError(f"on {chosen}")

    plug_in(kernels=True)
    monkeypatch.setattr("torch.utils.cpp_extension._find_cuda_home", lambda: None)
    monkeypatch.setattr("real2sim.scene.fit.choose_effort", stop)
    outcome = cli("real2sim", "fit", "photos", "--out", "scene", "--json")
    assert (outcome.out, outcome.err.splitlines()[-1]) == ("", "on cpu")
    assert "so the CPU is: gsplat does not run, and needs a CUDA toolkit" in outcome.err
    assert "'NoneType' object has no attribute" in outcome.err  # gsplat took the trial as far as its backend
    outcome = cli("real2sim", "fit", "photos", "--out", "scene", "--device", "cuda")
    assert (outcome.status, outcome.err.count("\n"), "Give --device cpu" in outcome.err) == (2, 1, True)
