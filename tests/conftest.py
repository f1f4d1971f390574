import os
import subprocess
import uuid
from pathlib import Path

import pytest
import sqlalchemy

from pptod import bundled

from .postgres import INITDB, running

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PPTOD_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PPTOD_STORE", str(tmp_path_factory.mktemp("store") / "pptod.sqlite"))
        yield


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """A real corpus's folder by its name: from `PPTOD_DATA`, or from archives beside the checkout, or a skip."""
    unpacked = tmp_path_factory.mktemp("corpora")

    def find(name):
        if "PPTOD_DATA" in os.environ and (Path(os.environ["PPTOD_DATA"]) / name).is_dir():
            return Path(os.environ["PPTOD_DATA"]) / name
        if not (SHARED_DATA / f"{name}.tar.xz").is_file():
            pytest.skip(f"needs {name} under PPTOD_DATA")
        if not (unpacked / name).is_dir():
            subprocess.run(["tar", "-xf", SHARED_DATA / f"{name}.tar.xz", "-C", unpacked], check=True)
        return unpacked / name

    return find


@pytest.fixture(scope="session")
def postgres_server():
    """A throw-away PostgreSQL on a free loopback port: its URL, without a database."""
    if INITDB is None:
        pytest.skip("needs PostgreSQL's programs")
    with running("test", "-F") as address:
        yield f"postgresql+psycopg://{address}"


@pytest.fixture
def postgres(postgres_server):
    """The URL of a new, empty database."""
    name = f"test_{uuid.uuid4().hex}"
    engine = sqlalchemy.create_engine(f"{postgres_server}/postgres", isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return f"{postgres_server}/{name}"


@pytest.fixture(scope="session")
def workshops():
    return bundled.folder("examples") / "workshops"


@pytest.fixture(scope="session")
def t5_tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained("google-t5/t5-small")


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory, t5_tokenizer):
    """A folder with an untrained two-layer T5 and T5's real tokenizer, whose quirks matter."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    config = T5Config(d_model=64, d_kv=16, d_ff=128, num_layers=2, num_heads=4, decoder_start_token_id=0)
    folder = tmp_path_factory.mktemp("tiny-t5")
    T5ForConditionalGeneration(config).save_pretrained(folder)
    t5_tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_assistant(tmp_path_factory, tiny_t5, workshops):
    """A checkpoint of the tiny T5, briefly trained on the bundled example."""
    from pptod.cli import main

    folder = tmp_path_factory.mktemp("runs") / "tiny"
    flags = "--max-steps 120 --learning-rate 0.05 --generated-dialogues 100 --evaluations 1 --dev-dialogues 2"
    arguments = ["--data", str(workshops), "--backbone", str(tiny_t5), "--output", str(folder), *flags.split()]
    assert main(["finetune", *arguments]) == 0
    return folder
