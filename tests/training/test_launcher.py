"""The real launcher and the shipped configs, on two CPU processes."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import pipeline

import pptod.pipeline  # noqa: F401
from pptod.cli import main

from ..precision import own_precision

ROOT = Path(__file__).parents[2]
# Few tokens a micro-batch, so that every process accumulates.
FLAGS = (
    "--generated-dialogues 10 --max-steps 4 --batch-size 8 --micro-batch-tokens 200 --learning-rate 0.02 "
    "--evaluations 2 --dev-dialogues 1 --precision fp32 --threads 1 --json"
)
# `paper` adds tokens, so it also trains the embedding that three modules share.
KINDS = {
    "whole": ["--prompts", "paper", "--batch-size", "4", "--micro-batch-tokens", "100"],
    "adapter": ["--adapter-rank", "2"],
}
needs_deepspeed = pytest.mark.skipif(not find_spec("deepspeed"), reason="needs the deepspeed extra")


@pytest.fixture(scope="module")
def flags(workshops, tiny_t5, tmp_path_factory):
    # Intents bring prototypes, whose weights lie outside the T5.
    intents = tmp_path_factory.mktemp("data") / "intents.csv"
    intents.write_text("text,label\n" + "".join(f"{word} {n},{word}\n" for word in ("rain", "song") for n in range(9)))

    def make(output, kind, *more):
        data = [workshops, intents] if kind == "adapter" else [workshops]
        places = ["--data", *data, "--backbone", tiny_t5, "--output", output]
        return [*map(str, places), *FLAGS.split(), *KINDS[kind], *more]

    return make


def train_here(flags):
    threads = torch.get_num_threads()
    try:
        with own_precision():
            return main(["pretrain", *flags])
    finally:
        torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def alone(tmp_path_factory, flags):
    folder = tmp_path_factory.mktemp("alone")
    for kind in KINDS:
        assert train_here(flags(folder / kind, kind)) == 0
    return folder


def launch(config, *arguments, machines=1):
    """Two processes in all. Several machines are so many launchers on this one. Returns what they printed."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", f"pretrain/launchers/{config}.yaml"]
    command += ["--num_processes", "2", "--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    loopback = socket.if_nameindex()[0][1]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": loopback}
    with ExitStack() as stack:
        launchers = []
        for rank in range(machines):
            launcher = subprocess.Popen(
                [*command, "--machine_rank", str(rank), *arguments],
                cwd=ROOT,
                env=environment,
                stdout=subprocess.PIPE,
                text=True,
            )
            launchers.append(stack.enter_context(launcher))
            stack.callback(launcher.terminate)
        printed = "".join(launcher.communicate(timeout=600)[0] for launcher in launchers)
    assert [launcher.returncode for launcher in launchers] == [0] * machines
    return printed


def weights(folder):
    return torch.cat([tensor.flatten() for _, tensor in sorted(load_file(folder / "model.safetensors").items())])


def logged(folder):
    logs = EventAccumulator(str(folder / "logs")).Reload()
    tags = sorted(logs.Tags()["scalars"])
    return [event.value for tag in tags for event in logs.Scalars(tag)]


def assert_alike(folder, expected):
    assert logged(folder) == pytest.approx(logged(expected), abs=1e-3)
    # A step moves a weight by some 0.01 of its tensor's scale.
    assert (weights(folder) - weights(expected)).abs().mean() < 1e-6


@pytest.fixture(
    scope="module",
    params=[
        ("ddp", 1),
        pytest.param(("zero2-machines", 2), marks=needs_deepspeed),
        pytest.param(("zero3", 1), marks=needs_deepspeed),
    ],
    ids=lambda each: each[0],
)
def launched(request, tmp_path_factory, flags):
    config, machines = request.param
    folder = tmp_path_factory.mktemp(config)
    resumed = flags(folder / "resumed", "whole", "--save-minutes", "1e-9")
    runs = [
        {"flags": flags(folder / "whole", "whole"), "status": 0},
        # Timing takes steps of its own, which must leave no trace.
        {"flags": flags(folder / "adapter", "adapter", "--max-minutes", "600"), "status": 0},
        {"flags": resumed, "stop": 3, "status": 130},
        {"flags": resumed, "stop": 2, "status": 0},  # it would stop again if it went back
        {"flags": flags(folder / "stopped", "whole"), "stop": 2, "status": 130},
        {"flags": flags(folder / "diverged", "adapter", "--learning-rate", "1e30"), "status": 2},
        {"flags": flags(folder / "whole", "whole"), "status": 2},  # it already holds a model
    ]
    printed = launch(config, str(Path(__file__).with_name("launched.py")), json.dumps(runs), machines=machines)
    return config, folder, printed


@pytest.mark.parametrize("kind", KINDS)
def test_two_processes_train_as_one_does(launched, alone, kind):
    assert_alike(launched[1] / kind, alone / kind)


def test_their_checkpoint_loads_in_the_pipeline(launched):
    bot = pipeline("task-oriented-dialogue", model=str(launched[1] / "adapter"))
    assert bot("Is there a pottery workshop?")["response"]


def test_a_resumed_run_equals_an_unbroken_one(launched):
    _, folder, _ = launched
    assert torch.equal(weights(folder / "resumed"), weights(folder / "whole"))
    assert not (folder / "resumed" / "unfinished").exists()


def test_each_finished_run_is_reported_once(launched):
    reports = [json.loads(line) for line in launched[2].splitlines() if line.startswith("{")]
    assert [Path(report["output"]).name for report in reports] == ["whole", "adapter", "resumed"]


def test_one_process_resumes_ddp_and_refuses_shards(launched, flags, capsys):
    config, folder, _ = launched
    status = train_here(flags(folder / "stopped", "whole"))
    if config == "ddp":
        assert status == 0
        assert_alike(folder / "stopped", folder / "whole")
    else:
        assert status == 2
        assert f"begun with ZeRO {config[4]} on 2 processes" in capsys.readouterr().err
