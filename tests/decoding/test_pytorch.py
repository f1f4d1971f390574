import torch

from pptod.decoding import Request, load_decoder
from pptod.decoding.pytorch import TorchDecoder


def generate(model, source, start, stop, limit):
    output = model.generate(
        torch.tensor([source]), decoder_input_ids=torch.tensor([start]), eos_token_id=stop, max_new_tokens=limit
    )
    return output[0, len(start) :].tolist()


def written(decoder, requests):
    return [output.tokens for output in decoder.decode(requests)]


def decode(decoder, prompts, limit=8):
    memories = decoder.encode([source for source, _ in prompts])
    return written(decoder, [Request(m, start, 1, limit) for m, (_, start) in zip(memories, prompts, strict=True)])


def test_a_mixed_batch_equals_generate_on_each_request(t5, prompts):
    decoder = TorchDecoder(t5)
    memories = decoder.encode([source for source, _ in prompts])
    requests, expected = [], []
    for index, (source, start) in enumerate(prompts):
        limit = 5 + 4 * index
        stop = generate(t5, source, start, 1, limit)[-1] if index % 2 else 1
        requests.append(Request(memories[index], start, stop, limit))
        expected.append(generate(t5, source, start, stop, limit))
    assert written(decoder, requests) == expected
    assert len({token for output in expected for token in output}) > 10


def test_a_memory_serves_many_requests_without_being_projected_again(t5, prompts):
    source = prompts[1][0]
    expected = [generate(t5, source, start, 1, 6) for _, start in prompts]
    decoder = TorchDecoder(t5)
    [memory] = decoder.encode([source])
    for block in t5.decoder.block:
        del block.layer[1].EncDecAttention.k
    requests = [Request(memory, start, 1, 6) for _, start in prompts]
    assert written(decoder, requests[:3]) + written(decoder, requests[3:]) == expected


def test_a_model_under_training_is_decoded_without_dropout_and_keeps_its_modes(t5, prompts):
    expected = decode(TorchDecoder(t5), prompts)
    t5.train()
    t5.encoder.eval()
    assert decode(TorchDecoder(t5), prompts) == expected
    assert (t5.training, t5.decoder.dropout.training, t5.encoder.dropout.training) == (True, True, False)


def test_the_decoder_follows_the_live_weights(t5, prompts):
    decoder = TorchDecoder(t5)
    before = decode(decoder, prompts[:1])
    t5.decoder.final_layer_norm.weight.data.neg_()
    assert before != decode(decoder, prompts[:1]) == [generate(t5, *prompts[0], 1, 8)]


def test_mixed_precision_is_allowed(t5, prompts):
    expected = decode(TorchDecoder(t5), prompts, limit=1)
    with torch.autocast("cpu", torch.bfloat16):
        under_autocast = decode(TorchDecoder(t5), prompts, limit=1)
    for outputs in (under_autocast, decode(TorchDecoder(t5.bfloat16()), prompts, limit=1)):
        assert sum(ours == theirs for ours, theirs in zip(outputs, expected, strict=True)) >= len(prompts) - 2


def test_a_saved_model_decodes_as_the_live_one(t5, prompts, tmp_path):
    t5.save_pretrained(tmp_path)
    assert decode(load_decoder(tmp_path, [5], "torch", "cpu"), prompts) == decode(TorchDecoder(t5), prompts)
