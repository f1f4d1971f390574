import json
from copy import deepcopy

import pytest
import torch

from pptod.baselines import load_method_recipe
from pptod.baselines.bert.encoder import Encoder
from pptod.baselines.saved import load_baseline
from pptod.baselines.tracker import Exchange
from pptod.corpora import open_corpus
from pptod.dialogue import Dialogue, Turn
from pptod.errors import InputError
from pptod.training.course import Step

METHODS = ("sumbt", "star", "savn", "dst-reader")
STEP = Step(0, 1, 0.001)


def wish(food, guest=7):
    return Exchange("", f"Guest {guest} here. I want {food} food")


def restaurant(**values):
    return {"restaurant": values}


def last_state(model, *turns):
    return model.predict([turns])[0][-1]


@pytest.mark.parametrize("method", METHODS)
def test_it_learns_the_toy_corpus(learned, toy_woz, method):
    model, corpus = learned(method), open_corpus(toy_woz)
    assert model.evaluate(corpus, list(corpus.dialogues("dev"))).scores["joint_goal_accuracy"] >= 90


@pytest.mark.parametrize("method", METHODS)
def test_its_loss_in_bf16_is_near_that_in_fp32(trained, tiny_bert, toy_woz, method):
    model, _ = trained(method, encoder=str(tiny_bert), precision="bf16")
    examples = [model.example(next(iter(open_corpus(toy_woz).dialogues("train"))))]
    with torch.autocast("cpu", torch.bfloat16):
        rounded = model.loss(examples, STEP)
    assert rounded.item() == pytest.approx(model.loss(examples, STEP).item(), rel=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_a_live_turn_gets_the_state_that_is_scored(learned, method):
    model = learned(method)
    turns = [wish("greek"), Exchange("Which area?", "Anywhere is fine")]
    first, second = model.predict([turns, [wish("thai")]])[0]
    assert second == restaurant(food="greek", area="dontcare")
    assert model.track([[turns[0].user, turns[1].system, turns[1].user]], [first]) == [second]


@pytest.mark.parametrize("method", METHODS)
def test_a_turn_without_a_label_teaches_nothing_and_an_empty_one_does_no_harm(learned, method):
    model = learned(method)
    wrong = Turn("I want thai food", "Which area?", state=restaurant(food="greek"))
    alone, followed = (
        model.loss([model.example(Dialogue("a", turns))], STEP).item() for turns in ((wrong,), (wrong, Turn("\u200b")))
    )
    assert 2 * followed == pytest.approx(alone, rel=1e-3)  # the loss is by the turn
    assert len(model.predict([[Exchange("", "\u200b")]])[0]) == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_second_recipe_names_the_papers_encoder(method):
    small, large = (
        load_method_recipe(method, name, {"data": ["."], "output": "."}) for name in (method, f"{method}-bert")
    )
    assert "MiniLM" in small.encoder
    assert (large.encoder, large.encoder_layers, large.max_minutes) == ("google-bert/bert-base-uncased", None, None)


def test_a_checkpoint_with_a_damaged_tokenizer_is_refused(trained, tiny_bert):
    folder = trained("dst-reader", encoder=str(tiny_bert))[0].recipe.output
    assets = json.loads((folder / "assets.json").read_text())
    assets["encoder"]["tokenizer"] = assets["encoder"]["tokenizer"][:100]
    (folder / "assets.json").write_text(json.dumps(assets))
    with pytest.raises(InputError, match="damaged"):
        load_baseline(folder)


def test_a_value_keeps_the_span_of_the_turn_that_set_it(learned):
    state = restaurant(food="thai")
    turns = Turn("thai please", "We like thai", state=state), Turn("thanks", state=state)
    focus = learned("savn").example(Dialogue("a", turns)).labels.focus
    assert focus[:, 0].tolist() == [[6, 6], [6, 6]]  # [CLS] yes no [SEP] [CLS] [SEP] thai


def test_sumbt_takes_a_new_value_without_training(generalised):
    model = deepcopy(generalised("sumbt"))
    weights = [each.clone() for each in model.parameters()]
    assert last_state(model, wish("swiss", 117)) != restaurant(food="swiss")
    model.add_values("restaurant", "food", ["welsh", "swiss"])
    assert last_state(model, wish("swiss", 117)) == restaurant(food="swiss")
    assert last_state(model, wish("thai", 117)) == restaurant(food="thai")
    assert all(torch.equal(*pair) for pair in zip(weights, model.parameters(), strict=True))
    with pytest.raises(InputError, match="no slot restaurant music"):
        model.add_values("restaurant", "music", ["jazz"])


def test_sumbt_trains_the_utterances_encoder_and_not_the_values(learned, tiny_bert):
    model = learned("sumbt")
    untrained = Encoder(Encoder.gather(str(tiny_bert), None), 0.0, None)
    untrained.load(str(tiny_bert))
    assert torch.equal(model.frozen.phrases(["thai"]), untrained.phrases(["thai"]))
    assert not torch.allclose(model.encoder.phrases(["thai"]), untrained.phrases(["thai"]), atol=0.01)


def test_sumbts_slot_attends_to_its_word_and_its_rnn_remembers(learned):
    model = learned("sumbt")
    turns = [wish("greek"), Exchange("Which area?", "In the north")]
    reading = model.encoder([model.passage(turns)], own_turn=model.own_turn)
    looked_at = reading.places.gather(1, model.attention(reading)[1].exp().mean(2).argmax(-1)).tolist()
    food, area = looked_at[0][0], looked_at[1][1]
    assert [reading.passages[0].quote(place, place) for place in (food, area)] == ["greek", "north"]
    assert food not in reading.places[1][reading.mask[1]]
    [[*_, after_one], [*_, after_other]] = model.predict([[wish(each), turns[1]] for each in ("thai", "polish")])
    assert (after_one, after_other) == (restaurant(food="thai", area="north"), restaurant(food="polish", area="north"))


def test_star_reads_the_previous_state(learned):
    model = learned("star")
    turns = [Exchange("", "Guest 7 here."), Exchange("Which area?", "In the north")]
    states = model.follow([turns, turns], [restaurant(food="thai"), restaurant(food="polish")])
    assert states == [restaurant(food="thai", area="north"), restaurant(food="polish", area="north")]


def test_star_is_scored_on_its_own_previous_state_and_never_the_label(learned):
    turns = (
        Turn(wish("thai").user, "Which area?", state=restaurant(food="polish")),
        Turn("In the north", previous=restaurant(food="polish")),
    )
    assert learned("star").states([Dialogue("a", turns)])["a"][1] == restaurant(food="thai", area="north")


@pytest.mark.parametrize(("method", "is_related"), [("star", True), ("sumbt", False)])
def test_only_stars_slots_see_each_other(learned, method, is_related):
    model = deepcopy(learned(method))
    arguments = [model.encoder([model.passage([wish("thai")])]), *([[1]] if method == "sumbt" else [])]
    before = model(*arguments)[0][0, 0]
    model.attention.slots[1] *= -1
    assert torch.allclose(before, model(*arguments)[0][0, 0], atol=1e-4) != is_related


def test_savn_maps_a_span_to_the_ontology_and_falls_back_to_the_span(generalised):
    model = generalised("savn")
    assert last_state(model, wish("THAI", 117)) == restaurant(food="thai")
    assert last_state(model, wish("Swiss", 117)) == restaurant(food="Swiss")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Make it cheaply", {"price": "cheap"}),
        ("People please", {"company": "yes"}),
        ("We like none a lot", {"company": "no"}),
    ],
)
def test_savn_normalises_another_wording_and_points_to_its_fixed_candidates(generalised, text, values):
    assert last_state(generalised("savn"), Exchange("", f"Guest 117 here. {text}")) == restaurant(**values)


@pytest.mark.parametrize(("share", "count"), [(0.0, 0), (0.5, 2)])
def test_savn_can_be_given_a_share_of_the_ontology(trained, tiny_bert, share, count):
    model, _ = trained("savn", encoder=str(tiny_bert), ontology_share=share)
    spans = ["THAI", "GREEK", "POLISH", "MODERN CUBAN"]
    values = model.normaliser.normalise(torch.zeros(4, dtype=torch.long), spans, model.encoder)
    assert [value.upper() for value in values] == spans
    assert sum(map(str.islower, values)) == count


def test_dst_reader_copies_a_value_that_no_ontology_holds(generalised):
    assert last_state(generalised("dst-reader"), wish("Swiss", 117)) == restaurant(food="Swiss")


def test_dst_reader_leaves_a_words_ending_out_of_its_copy(generalised):
    assert last_state(generalised("dst-reader"), Exchange("", "Guest 117 here. Make it cheaply")) == restaurant(
        price="cheap"
    )


def test_dst_reader_carries_over_what_a_turn_does_not_change(learned):
    turns = [wish("thai"), Exchange("Which area?", "In the north")]
    [state] = learned("dst-reader").follow([turns], [restaurant(food="never said", area="south")])
    assert state == restaurant(food="never said", area="north")


@pytest.mark.parametrize(("kind", "value"), [(0, None), (1, "dontcare"), (2, "yes"), (3, "no"), (4, "thai")])
def test_dst_readers_type_decides_what_a_changed_slot_gets(learned, kind, value):
    model = deepcopy(learned("dst-reader"))
    model.kind.bias[kind] += 1000
    [state] = model.follow([[wish("thai")]], [restaurant(food="greek")])
    assert state == (restaurant(food=value) if value else {})
