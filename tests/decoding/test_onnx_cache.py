import os

import pytest
from safetensors.numpy import load_file, save

from pptod.decoding import Request, load_decoder, onnx_cache
from pptod.decoding.onnx_cache import cached_graphs
from pptod.decoding.saved import SavedT5
from pptod.errors import InputError


def reply(folder):
    decoder = load_decoder(folder, None, "onnx")
    return decoder.decode([Request(decoder.encode([[5, 6, 7]])[0], [0], 1, 5)])


def test_a_second_load_builds_nothing(saved, monkeypatch):
    first = reply(saved)
    monkeypatch.delattr("pptod.decoding.onnx_t5.write_graphs")
    assert reply(saved) == first


def test_new_weights_of_the_same_size_and_date_are_noticed(saved):
    before, path = reply(saved), saved / "model.safetensors"
    status, weights = path.stat(), load_file(path)
    weights["decoder.final_layer_norm.weight"] *= -1
    path.write_bytes(save(weights, {"format": "pt"}))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert reply(saved) != before


def test_new_graph_code_is_noticed(saved, monkeypatch, tmp_path):
    code = tmp_path / "code.py"
    monkeypatch.setattr(onnx_cache, "GRAPH_CODE", [code])
    code.write_text("old")
    old = cached_graphs(SavedT5(saved), None)
    code.write_text("new")
    assert cached_graphs(SavedT5(saved), None) != old


def test_the_least_recently_used_graphs_are_dropped(saved, monkeypatch):
    monkeypatch.setattr(onnx_cache, "KEPT", 2)
    first, _, _, third = (cached_graphs(SavedT5(saved), [token]) for token in (1, 2, 1, 3))
    assert set(first.parent.iterdir()) == {first, third}


def test_a_cache_that_cannot_be_written_is_named(saved, monkeypatch):
    monkeypatch.setenv("PPTOD_CACHE", str(saved / "config.json"))
    with pytest.raises(InputError, match="Set PPTOD_CACHE"):
        reply(saved)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", "cut short", r"model\.safetensors: cannot be read"),
        ("config.json", '{"model_type": "bart"}', r"config\.json, at model_type"),
        ("config.json", '{"model_type": "t5", "num_layers": 4}', r"weights lack encoder\.block"),
    ],
)
def test_a_damaged_model_is_named_and_leaves_nothing_in_the_cache(saved, tmp_path, name, content, message):
    (saved / name).write_text(content)
    with pytest.raises(InputError, match=message):
        reply(saved)
    assert not list(tmp_path.glob("cache/onnx/*"))
