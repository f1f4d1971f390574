import random

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

TOKENS = 96


@pytest.fixture(params=["t5", "flan-t5"])
def t5(request):
    """A random T5 whose greedy output varies with its input, its start and the position."""
    torch.manual_seed(0)
    flan = request.param == "flan-t5"
    config = T5Config(
        vocab_size=TOKENS,
        d_model=64 if flan else 32,
        d_kv=8,
        d_ff=80,
        num_heads=3,
        num_layers=3,
        num_decoder_layers=2,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=20,
        feed_forward_proj="gated-gelu" if flan else "relu",
        tie_word_embeddings=not flan,
        decoder_start_token_id=0,
    )
    model = T5ForConditionalGeneration(config).eval()
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if "layer_norm" in name:
                weight.uniform_(0.5, 1.5)
            elif "relative_attention_bias" in name:
                weight.normal_()
            elif name.endswith(".q.weight"):
                weight.mul_(3)
        # With embeddings of the usual size, a random tied model only repeats its last token.
        model.shared.weight.mul_(0.2)
    if flan:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight))
        model.config.tie_word_embeddings = False
    return model


@pytest.fixture
def prompts():
    """Pairs of an input and a start, of many lengths."""
    draw = random.Random(0)
    lengths = [(1, 1), (30, 7), (5, 2), (12, 25), (47, 1), (12, 3), (8, 7), (21, 4)]
    return [
        (draw.choices(range(2, TOKENS), k=source), [0, *draw.choices(range(2, TOKENS), k=start - 1)])
        for source, start in lengths
    ]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PPTOD_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def saved(t5, tmp_path):
    t5.save_pretrained(tmp_path / "model")
    return tmp_path / "model"
