import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from pptod.errors import InputError
from pptod.training.batches import micro_batches
from pptod.training.dataset import UNSCORED, unpack
from pptod.training.packed import PackedT5
from pptod.training.processes import make_accelerator
from pptod.training.trainer import Trainer


@pytest.mark.parametrize(
    "kind", [{}, {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}], ids=["t5", "flan"]
)
def test_the_packed_loss_is_that_of_each_task_alone_through_transformers(rows, kind, t5_tokenizer):
    torch.manual_seed(0)
    t5 = T5ForConditionalGeneration(T5Config(d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=4, **kind)).eval()
    expected = []
    for row in rows:
        for _, start, target in unpack(row):
            assert t5_tokenizer.decode(start).startswith("<pad> translate dialogue to ")
            logits = t5(torch.tensor([row["input"]]), decoder_input_ids=torch.tensor([start + target[:-1]])).logits
            expected.append(-logits[0, len(start) - 1 :].log_softmax(-1)[range(len(target)), target])
    assert len(expected) > len(rows)
    torch.testing.assert_close(PackedT5(t5).eval()(rows)[0], torch.cat(expected), atol=1e-4, rtol=1e-4)


def trainer_for(recipe, rows):
    t5 = T5ForConditionalGeneration.from_pretrained(recipe.backbone, dropout_rate=0.0)
    vocabulary = {label for row in rows for label in row["labels"]} - {UNSCORED}
    return Trainer(t5, recipe, make_accelerator(recipe), vocabulary)


def test_accumulation_equals_one_large_batch(recipe, rows):
    assert len(micro_batches(rows, 100)) > 3
    moments, losses = [], []
    for tokens in (100, 100_000):
        trainer = trainer_for(recipe(micro_batch_tokens=tokens), rows)
        losses.append(trainer.step(rows, 0, 0.01))
        # After one step, Adam's first moment is a tenth of the gradient.
        moments.append(torch.cat([state["exp_avg"].flatten() for state in trainer.optimizer.state.values()]))
    tolerance = 0.02 if trainer.accelerator.mixed_precision == "bf16" else 1e-4
    assert losses[0] == pytest.approx(losses[1], rel=tolerance)
    assert (moments[0] - moments[1]).norm() < tolerance * moments[0].norm()


def test_a_loss_that_is_not_finite_stops_before_the_weights_change(recipe, rows):
    trainer = trainer_for(recipe(), rows)
    trainer.t5.decoder.final_layer_norm.weight.data[0] = float("inf")
    before = trainer.t5.encoder.final_layer_norm.weight.clone()
    with pytest.raises(InputError, match="not finite at step 1"):
        trainer.step(rows, 0, 0.01)
    assert torch.equal(before, trainer.t5.encoder.final_layer_norm.weight)


def test_fp16_from_the_launcher_is_refused(recipe, monkeypatch):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "fp16")
    with pytest.raises(InputError, match="fp16"):
        make_accelerator(recipe())
