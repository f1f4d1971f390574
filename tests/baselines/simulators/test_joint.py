from collections import Counter
from random import Random

import pytest
import torch

from pptod.baselines.simulators.agent import Desk
from pptod.baselines.simulators.mishearing import misheard
from pptod.baselines.simulators.policy import Manner, Play, Policy, advantages
from pptod.corpora import open_corpus
from pptod.dialogue import Goal, Item
from pptod.errors import InputError
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.live import Utterance

GOALS = [
    Goal({"food": "thai", "area": "south"}, ("phone",)),
    Goal({"food": "greek", "area": "north"}, ("address",)),
] * 30


@pytest.fixture
def taught(learned):
    return learned("joint-rl")


@pytest.fixture
def practised(learned, taught):
    return lambda **more: learned(
        "joint-rl", start=taught.recipe.output, **{"max_steps": 48, "practice_rate": 0.015, "cycles": 2} | more
    )


def changed(before, after):
    """The parts whose weights differ, such as "agent.policy.gain"."""
    old = before.state_dict()
    return {".".join(name.split(".")[:3]) for name, each in after.named_parameters() if not each.equal(old[name])}


def test_the_agent_tracks_searches_and_answers_from_the_row_that_it_points_to(taught):
    desk = Desk(Random(0))
    texts = ("i fancy polish food", "in the south", "how about thai", "the phone please")
    replies = [taught.agent.reply([desk], [text], Manner(0))[0] for text in texts]
    assert desk.belief == {"food": "thai", "area": "south"}
    assert replies[:2] == [
        (Item("request", "area"),),
        (Item("canthelp", "food", "polish"), Item("canthelp", "area", "south")),
    ]
    assert replies[3] == (Item("offer", "name", "red boat"), Item("inform", "phone", "0444"))


def test_the_pointer_chooses_among_the_rows_that_match(taught, monkeypatch):
    def offered(rank):
        act = torch.eye(len(taught.agent.acts))[[taught.agent.acts.index(("offer",))]]
        monkeypatch.setattr(taught.agent.policy, "chances", lambda *_: [act, torch.eye(4)[[rank]]])
        return taught.agent.reply([Desk(Random(0))], ["i fancy thai food"], Manner(0))[0][0].value

    assert [offered(rank) for rank in range(3)] == ["lime leaf", "red boat", "lime leaf"]


def test_the_reward_is_the_change_in_task_score_and_agrees_with_the_judge(taught):
    bouts = taught.arena.play(taught.own_users(), GOALS, Manner(0), seed=0)
    rewards = [each.rewards for each in bouts]
    # A question; half the goal for a row that fits; the other half for the answer. Each turn costs 1.
    assert rewards.count([-1, 9, 9]) > 10
    assert rewards.count([-1, 9]) > 10
    assert taught.arena.figures(bouts)["success"] == round(100 * sum(each.score == 1 for each in bouts) / len(bouts), 2)


def test_epsilon_softmax_mixes_the_likeliest_choice_with_the_softmax():
    policy = Policy(1, 1, [3])
    with torch.no_grad():
        policy.taught[-1].weight.zero_()
        policy.taught[-1].bias.copy_(torch.tensor([3.0, 1.0, 9.0]).log())
    [chances] = policy.chances(torch.zeros(1, 1), torch.tensor([[True, True, False]]), Manner(0.4))
    assert chances[0].tolist() == pytest.approx([0.6 + 0.4 * 0.75, 0.4 * 0.25, 0])


def test_an_advantage_is_the_surprise_to_the_critic_with_the_later_ones_fading():
    # The goodbye's surprise is -0.2, and the first turn's own is 1 + 0.5 × 0.2 - 0.4.
    assert advantages([1.0], [0.4, 0.2], discount=0.5) == pytest.approx([0.7 + 0.5 * 0.7 * -0.2, -0.2])


def test_actor_and_critic_learn_which_choice_pays():
    torch.manual_seed(0)
    policy, manner, rngs = Policy(1, 4, [2]), Manner(0.8), [Random(seed) for seed in range(32)]
    states, allowed = torch.ones(32, 1), torch.ones(32, 2, dtype=torch.bool)
    worse = int(policy.scores(states, allowed, is_practised=False)[0][0].argmax())
    optimiser = torch.optim.Adam(policy.parameters(), 0.05)
    for _ in range(60):
        plays = [Play([each], [float(each.choices != worse)]) for each in policy.decide(states, allowed, rngs, manner)]
        optimiser.zero_grad()
        policy.practice_loss(plays, manner, discount=1).backward()
        optimiser.step()
    assert policy.chances(states, allowed, Manner(1))[0][0, worse] < 0.1
    assert policy.critic(states)[0].item() == pytest.approx(1, abs=0.2)


def test_joint_practice_beats_the_corpus_and_keeps_the_pair_from_before(taught, practised, toy_dstc2):
    model, corpus = practised(), open_corpus(toy_dstc2)
    sides = {f"{side}.policy.{part}" for side in ("agent", "user") for part in ("gain", "critic")}
    assert changed(taught, model) == sides
    before, after = (each.evaluate(corpus, list(corpus.dialogues("dev"))).scores for each in (taught, model))
    assert after["success_before_practice"] == before["success"]
    assert after["success"] > before["success"] + 15
    assert model.learning_curve()[-1] > model.learning_curve()[0]


def test_the_agent_can_learn_alone_or_with_another_simulator(learned, taught, practised):
    for settings in ({"learners": "agent"}, {"user": "agenda"}, {"user": str(learned("nus").recipe.output)}):
        model = practised(max_steps=2, cycles=1, **settings)
        assert changed(taught, model) == {"agent.policy.gain", "agent.policy.critic"}


def test_practice_needs_a_taught_pair_of_the_same_size(learned, taught):
    with pytest.raises(InputError, match="practice needs taught networks"):
        learned("joint-rl", corpus_share=0)
    with pytest.raises(InputError, match="has no agent"):
        learned("joint-rl", start=learned("nus").recipe.output)
    with pytest.raises(InputError, match="talks about 'restaurant'"):
        learned("joint-rl", start=taught.recipe.output, domain="hotel")
    with pytest.raises(InputError, match="needs --hidden-size 24"):
        learned("joint-rl", start=taught.recipe.output, hidden_size=8)


def test_a_misheard_value_is_lost_or_replaced_and_the_other_words_stay(table):
    message = Message("restaurant", (UserAct(Says.INFORM, {"food": "thai"}),))
    said, rng = Utterance("thai food in the north", message), Random(0)
    heard = Counter(misheard(said, 0.2, table.catalogue, rng) for _ in range(1000))
    assert heard.keys() == {f"{food} food in the north" for food in ("", "thai", "greek", "polish")}
    assert 770 < heard[said.text] < 850
    assert misheard(said, 0, table.catalogue, rng) == said.text


def test_mishearing_reaches_the_agent_and_not_the_judge(taught, monkeypatch):
    clear = taught.test(taught.own_users(), GOALS)
    monkeypatch.setattr(taught.arena, "mishearing", 0.9)
    bouts = taught.arena.play(taught.own_users(), GOALS, Manner(0), seed=0)
    assert taught.arena.figures(bouts)["success"] < clear["success"] - 20
    assert not any("  " in each.exchanges[0].said.text for each in bouts)
