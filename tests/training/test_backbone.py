import json
import shutil

import pytest
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from pptod.assistant import Session, load_assistant
from pptod.errors import InputError
from pptod.prompting import load_prompt_set
from pptod.training.backbone import choose_prompts, load_model, load_tokenizer
from pptod.training.run import train

PAPER = load_prompt_set("paper")


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A tiny model in the files that transformers 4.7 wrote for the paper's checkpoints."""
    folder = tmp_path_factory.mktemp("published")
    sizes = {"vocab_size": 32119, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    torch.manual_seed(0)
    torch.save(T5ForConditionalGeneration(T5Config(**sizes)).state_dict(), folder / "pytorch_model.bin")
    shutil.copyfile(hf_hub_download("google-t5/t5-small", "spiece.model"), folder / "spiece.model")
    special = {
        "eos_token": "</s>",
        "unk_token": "<unk>",
        "pad_token": "<pad>",
        "additional_special_tokens": [f"<extra_id_{number}>" for number in range(100)],
    }
    files = {
        "config.json": sizes
        | {
            "_name_or_path": "t5-small",
            "architectures": ["T5ForConditionalGeneration"],
            "model_type": "t5",
            "transformers_version": "4.7.0",
            "decoder_start_token_id": 0,
            "dropout": 0.1,
            "n_positions": 512,
            "output_past": True,
        },
        # Sorted by name, so that the ids and not the order must count.
        "added_tokens.json": dict(sorted((token, 32100 + place) for place, token in enumerate(PAPER.added_tokens))),
        "special_tokens_map.json": special,
        "tokenizer_config.json": special
        | {
            "extra_ids": 100,
            "sp_model_kwargs": {},
            "model_max_length": 512,
            "special_tokens_map_file": None,
            "tokenizer_file": "/the/authors/cache/tokenizer",
            "name_or_path": "t5-base",
        },
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return folder


def test_a_published_checkpoint_keeps_its_token_ids_and_its_weights(published, t5_tokenizer):
    tokenizer = load_tokenizer(str(published), PAPER)
    text = "i need a cheap café at 10:15 ."
    ids = tokenizer.encode(f"<sos_context> <sos_u> {text} <eos_u>", add_special_tokens=False)
    assert ids == [32117, 32110, *t5_tokenizer.encode(text, add_special_tokens=False), 32104]
    assert tokenizer.backend_tokenizer.decode(ids, skip_special_tokens=True).strip() == text
    loaded = load_model(str(published), tokenizer, 0).state_dict()
    torch.testing.assert_close(loaded, torch.load(published / "pytorch_model.bin"), atol=0, rtol=0)


def test_a_published_checkpoint_is_fine_tuned_with_the_papers_prompts(published, recipe):
    settings = recipe(backbone=str(published), max_steps=1)
    train(settings)
    assistant = load_assistant(settings.output)
    assert assistant.model.prompter.prompts.name == "paper"
    assert assistant.respond([(Session(), "Hello")])[0].response
    assert AutoTokenizer.from_pretrained(settings.output).convert_tokens_to_ids("<eos_context>") == 32118
    assert "license: unknown" in (settings.output / "README.md").read_text()
    assert choose_prompts(str(published), "cascaded").name == "cascaded"


def cut_short(folder):
    file = folder / "pytorch_model.bin"
    file.write_bytes(file.read_bytes()[:5000])


def drop_decoder(folder):
    file = folder / "pytorch_model.bin"
    torch.save({name: each for name, each in torch.load(file).items() if "decoder" not in name}, file)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (cut_short, "no readable weights"),
        (lambda folder: (folder / "pytorch_model.bin").write_text("version 1 of a pointer"), "no readable weights"),
        (drop_decoder, "lacks the weight decoder"),
        (lambda folder: (folder / "spiece.model").unlink(), "no vocabulary"),
    ],
)
def test_a_damaged_backbone_is_refused(published, tmp_path, damage, said):
    folder = shutil.copytree(published, tmp_path / "copy")
    damage(folder)
    with pytest.raises(InputError, match=said):
        load_model(str(folder), load_tokenizer(str(folder), PAPER), 0)
