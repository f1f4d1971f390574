import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from pptod import bundled
from pptod.errors import InputError
from pptod.prompting import load_prompt_set
from pptod.training.backbone import load_model, load_tokenizer
from pptod.training.recipe import load_recipe
from pptod.training.run import train

QUERY = "encoder.block.0.layer.0.SelfAttention.q.weight"


def recipe(data, backbone, output, **flags):
    short = {"max_steps": 3, "generated_dialogues": 10, "evaluations": 1, "dev_dialogues": 1, "adapter_rank": 2}
    return load_recipe(
        "pretrain", "default", {"data": [data], "backbone": str(backbone), "output": output} | short | flags
    )


def weights(backbone):
    return load_model(str(backbone), load_tokenizer(str(backbone), load_prompt_set("compact")), 0).state_dict()


@pytest.fixture(scope="module")
def adapted(tmp_path_factory, workshops, tiny_t5):
    output = tmp_path_factory.mktemp("runs") / "adapted"
    train(recipe(workshops, tiny_t5, output))
    return output


def test_an_adapter_run_gives_a_plain_model_that_differs_by_low_rank(adapted, tiny_t5):
    before, after = (AutoModelForSeq2SeqLM.from_pretrained(each).state_dict() for each in (tiny_t5, adapted))
    assert torch.linalg.matrix_rank(after[QUERY] - before[QUERY], rtol=1e-3) == 2
    assert torch.equal(after["lm_head.weight"], before["lm_head.weight"])


def test_the_adapter_alone_is_the_same_backbone_as_the_whole_model(adapted):
    torch.testing.assert_close(weights(adapted / "adapter"), weights(adapted), atol=1e-4, rtol=0)


def test_an_adapter_is_trained_further_over_the_same_base(adapted, workshops, tiny_t5, tmp_path):
    train(recipe(workshops, adapted / "adapter", tmp_path / "more", learning_rate=1e-6))
    torch.testing.assert_close(weights(tmp_path / "more" / "adapter"), weights(adapted), atol=1e-4, rtol=0)


@pytest.mark.parametrize(("flags", "said"), [({"adapter_rank": 4}, "has rank 2"), ({"prompts": "paper"}, "adds")])
def test_an_adapter_that_cannot_be_trained_is_refused(adapted, workshops, tmp_path, flags, said):
    with pytest.raises(InputError, match=said):
        train(recipe(workshops, adapted / "adapter", tmp_path / "more", **flags))


@pytest.mark.parametrize(
    ("flags", "backbone"),
    [({}, "pptod-small"), ({"prompts": "compact"}, "pptod-small"), ({"prompts": "paper"}, "google-t5/t5-small")],
)
def test_the_default_backbone_follows_the_prompt_set(flags, backbone):
    assert load_recipe("finetune", "default", {"data": ["."], "output": ".", **flags}).backbone == backbone


def test_the_shipped_adapter_is_small_and_changes_every_layer_of_t5_small():
    assert sum(file.stat().st_size for file in bundled.folder("pretrain/adapter").iterdir()) <= 16_000_000
    shipped, plain = weights("pptod-small"), weights("google-t5/t5-small")
    changed = [name for name in plain if not torch.equal(shipped[name], plain[name])]
    assert len(changed) == 6 * (4 + 2) + 6 * (4 + 4 + 2)
