import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import torch

from pptod.decoding import Output, Request, load_decoder
from pptod.decoding.onnx_builder import Graph
from pptod.decoding.onnx_decoder import _Rows
from pptod.decoding.pytorch import TorchDecoder
from pptod.errors import InputError

VOCABULARY = list(range(2, 96, 4))


def requests_for(decoder, prompts):
    """Requests that finish at different steps, some after the cache has had to grow."""
    memories = decoder.encode([source for source, _ in prompts])
    return [
        Request(memory, start, 1, (60, 3, 20, 1, 9)[index % 5], source)
        for index, (memory, (source, start)) in enumerate(zip(memories, prompts, strict=True))
    ]


def shortfalls(model, source, start, output, allowed):
    """How far each token's 32-bit score is below the best allowed one, in standard deviations of the scores."""
    with torch.no_grad():
        logits = model(torch.tensor([source]), decoder_input_ids=torch.tensor([start + output[:-1]])).logits
    logits = logits[0, len(start) - 1 :]
    return ((logits[:, allowed].amax(1) - logits[range(len(output)), output]) / logits.std(1)).tolist()


def test_with_exact_products_the_graphs_equal_pytorch(t5, saved, prompts, monkeypatch):
    monkeypatch.setattr(Graph, "unrotated_linear", lambda graph, values, weight: graph.node("MatMul", values, weight.T))
    monkeypatch.setattr(Graph, "rectified_linear", lambda graph, x, weight: graph.linear(graph.node("Relu", x), weight))
    ours, reference = load_decoder(saved, None, "onnx"), TorchDecoder(t5)
    assert ours.decode(requests_for(ours, prompts)) == reference.decode(requests_for(reference, prompts))


@pytest.mark.parametrize("vocabulary", [None, VOCABULARY, [7]])
def test_each_token_is_allowed_and_at_or_near_the_best_in_32_bits(t5, saved, prompts, vocabulary):
    decoder = load_decoder(saved, vocabulary, "onnx")
    gaps = []
    for (source, start), output in zip(prompts, decoder.decode(requests_for(decoder, prompts)), strict=True):
        allowed = list(range(96)) if vocabulary is None else [*vocabulary, *source, 1]
        assert set(output.tokens) <= set(allowed)
        gaps += shortfalls(t5, source, start, output.tokens, allowed)
    assert len(gaps) > 40
    assert max(gaps) < 0.5
    assert sum(gaps) / len(gaps) < 0.03


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_reply_does_not_depend_on_its_batch(saved, prompts, monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    monkeypatch.setattr("pptod.decoding.onnx_decoder.DECODER_TOKENS", 150)
    decoder = load_decoder(saved, VOCABULARY, "onnx")
    requests = requests_for(decoder, prompts)
    alone = [decoder.decode([request])[0] for request in requests]
    assert decoder.decode(requests) == alone
    assert decoder.decode(requests[::-1] * 2) == alone[::-1] * 2


def test_callers_on_several_threads_do_not_disturb_each_other(saved, prompts):
    decoder = load_decoder(saved, None, "onnx")
    batches = [[request] for request in requests_for(decoder, prompts)] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(decoder.decode, batches)) == [decoder.decode(batch) for batch in batches]


def test_extra_tokens_are_open_to_their_own_request_only(saved, prompts):
    whole = load_decoder(saved, None, "onnx")
    request = requests_for(whole, prompts)[2]
    [free] = whole.decode([request])
    cut = load_decoder(saved, sorted(set(range(96)) - set(free.tokens)), "onnx")
    with_extra, without = cut.decode([replace(request, extra=free.tokens), replace(request, extra=())])
    assert with_extra == free
    assert set(without.tokens) & set(free.tokens) <= {request.stop}


def test_the_stop_token_is_always_allowed(saved, prompts):
    whole = load_decoder(saved, None, "onnx")
    request = replace(requests_for(whole, prompts)[0], extra=())
    first = whole.decode([request])[0].tokens[0]
    cut = load_decoder(saved, [token for token in range(96) if token != first], "onnx")
    assert cut.decode([replace(request, stop=first)]) == [Output([first])]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_nothing_asked_gives_nothing(saved, prompts, backend):
    decoder = load_decoder(saved, None, backend, "cpu")
    assert decoder.encode([]) == decoder.decode([]) == []
    assert decoder.decode([replace(requests_for(decoder, prompts)[0], limit=0)]) == [Output([])]


def test_the_cpu_default_reads_bfloat16_shards_without_importing_torch(t5, tmp_path):
    t5.bfloat16().save_pretrained(tmp_path / "model", max_shard_size="30KB")
    script = """if True:
        import pathlib, sys
        from pptod.decoding import Request, load_decoder
        decoder = load_decoder(pathlib.Path(sys.argv[1]), [5], device="cpu")
        [output] = decoder.decode([Request(decoder.encode([[7, 8]])[0], [0], 5, 3)])
        print(output.tokens, "torch" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"], text=True) == "[5] False\n"


def test_onnx_on_a_gpu_is_refused(tmp_path):
    with pytest.raises(InputError, match="runs on the CPU"):
        load_decoder(tmp_path, None, "onnx", "cuda")


def test_a_right_draft_saves_passes_and_no_draft_changes_an_output(saved, prompts, monkeypatch):
    decoder = load_decoder(saved, VOCABULARY, "onnx")
    requests = [replace(request, limit=30) for request in requests_for(decoder, prompts)]
    request, output = max(zip(requests, decoder.decode(requests), strict=True), key=lambda pair: len(pair[1].tokens))
    whole = [*request.start, *output.tokens, *[0] * 9]
    passes, advance = [], _Rows.advance
    monkeypatch.setattr(_Rows, "advance", lambda rows, tokens: passes.append(1) or advance(rows, tokens))

    def right(tokens, count):
        return whole[len(tokens) : len(tokens) + count]

    def half_right(tokens, count):
        return [token + (index == 2) for index, token in enumerate(right(tokens, count))]

    assert decoder.decode([replace(request, draft=right)]) == [output]
    assert len(passes) == 5
    assert decoder.decode([replace(request, draft=each) for each in (half_right, right)]) == [output] * 2
