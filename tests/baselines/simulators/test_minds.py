from itertools import product
from random import Random

import pytest

from pptod.baselines.simulators import acts
from pptod.baselines.simulators.act_scores import act_scores, agenda_acts, bigram_acts
from pptod.baselines.simulators.episodes import Beat, Episode, episodes_of
from pptod.baselines.simulators.hearing import Hearing
from pptod.baselines.simulators.mind import Mind
from pptod.baselines.simulators.replies import word_reply
from pptod.baselines.simulators.topic import KnownTable, Topic, offered_rows
from pptod.baselines.simulators.users import sayable
from pptod.corpora import open_corpus
from pptod.dialogue import Act, Dialogue, Goal, Item, Move, Turn
from pptod.simulation.goals import draw_value
from pptod.simulation.live import utter

TOPIC = Topic("restaurant", "name", ("food", "area"), ("food", "area", "address", "phone"))
GOAL = Goal({"food": "greek"}, ("phone",))
OLIVE, LIME = Item("offer", "name", "olive yard"), Item("offer", "name", "lime leaf")


@pytest.fixture
def mind(table):
    return Mind(TOPIC, table, GOAL)


def test_a_table_is_recovered_from_what_the_system_said(toy_dstc2, table):
    rows = offered_rows(open_corpus(toy_dstc2).dialogues("train"))
    assert rows == sorted(table.catalogue.rows, key=lambda row: row["name"])
    assert Topic.of(table.catalogue) == TOPIC  # without the price range and the signature dish, which no row has


def test_a_constraint_is_owed_until_said_and_again_once_misheard_or_asked_for(mind):
    assert mind.constraint_status() == [True, False]
    mind.say((Item("inform", "food", "greek"),))
    assert mind.constraint_status() == [False, False]
    mind.hear((Item("expl-conf", "food", "thai"), Item("request", "area")))
    assert mind.constraint_status() == [True, True]
    assert mind.inconsistency_by_cause() == [True, False, False, False]


def test_a_row_is_inconsistent_only_in_what_the_goal_constrains(mind):
    mind.hear((LIME, Item("inform", "food", "thai"), Item("inform", "area", "north")))
    assert mind.inconsistency_by_cause() == [False, False, True, False]


def test_another_row_opens_an_answered_request_again(mind):
    statuses = []
    for reply in ((OLIVE, Item("inform", "phone", "0111")), (OLIVE,), (LIME,)):
        mind.hear(reply)
        statuses.append(mind.request_status()[-1])
    assert statuses == [False, False, True]


@pytest.mark.parametrize(
    "items",
    [
        (Item("welcomemsg"),),
        (OLIVE, Item("inform", "address", "quay lane"), Item("inform", "food", "greek")),
        (Item("request", "area"),),
        (Item("expl-conf", "food", "thai"),),
        (Item("canthelp", "food", "polish"), Item("canthelp", "area", "south")),
        (Item("reqmore"),),
    ],
)
def test_a_user_hears_the_acts_that_were_put_into_words(table, mind, items):
    assert Hearing(table, TOPIC).acts(word_reply(items, table.catalogue.domain), mind) == items


def test_an_answer_is_about_the_row_named_before_and_a_bare_refusal_about_what_was_said(table, mind):
    hearing = Hearing(table, TOPIC)
    mind.say((Item("inform", "food", "greek"),))
    assert hearing.acts("How about lime leaf?", mind) == (LIME, Item("inform", "food", "thai"))
    mind.say((Item("request", "phone"),))
    assert hearing.acts("The phone number is 0333.", mind) == (LIME, Item("inform", "phone", "0333"))
    assert hearing.acts("Sorry, nothing matches that.", mind) == (Item("canthelp", "food", "greek"),)


def test_a_user_sees_a_misfit_again_when_the_same_row_answers_a_wish(table, mind):
    hearing = Hearing(table, TOPIC)
    for _ in range(2):
        mind.hear(hearing.acts("How about lime leaf?", mind))
        assert mind.inconsistency() == [True, False]
        mind.say((Item("inform", "food", "greek"),))


@pytest.mark.parametrize(
    ("text", "template"),
    [("moderately priced", "[pricerange] priced"), ("Moderate, yes", "[pricerange], yes"), ("not dear", None)],
)
def test_a_template_needs_its_value_in_the_words(text, template):
    assert acts.template_of(text, [Item("inform", "pricerange", "moderate")]) == template


def test_a_yes_in_the_words_is_not_the_value_of_a_yes_or_no_slot():
    assert acts.template_of("Yes, with parking", [Item("inform", "parking", "yes")]) is None


@pytest.mark.parametrize("example", ["bikes", "garden", "workshops"])
def test_the_generator_has_words_for_every_act_in_any_domain(workshops, example):
    database = open_corpus(workshops.parent / example).database
    for name in filter(database.has_table, database.schema.domains):
        table, rng = KnownTable(name, database), Random(0)
        topic = Topic.of(table.catalogue)
        goals = [Goal({slot: draw_value(table.catalogue, slot, rng) for slot in topic.constraints}) for _ in range(4)]
        for goal, label in product((*goals, Goal({})), acts.user_labels(topic)):
            if acts.may_say(acts.bare(label), goal, topic):
                message = acts.message_of(acts.filled([label], goal), table.catalogue, is_first=rng.random() < 0.5)
                assert utter(message, {name: table}, rng).text


def test_a_named_row_is_described_and_nothing_is_booked(table):
    goal = Goal({"name": "red boat"}, ("food", "phone", "stars"), {"people": "2"})
    assert sayable(goal, table, TOPIC) == Goal({"food": "thai", "area": "south"}, ("phone",))


def test_acts_are_derived_from_states_up_to_a_booking(table):
    labels = {"domain": "restaurant", "state": {"restaurant": {"food": "greek"}}, "entity": table.catalogue.rows[0]}
    turns = (
        Turn("greek", acts=(Act("restaurant", "recommend", ("name",)),), offer="olive yard", **labels),
        Turn("number?", asked=("phone",), acts=(Act("restaurant", "inform", ("phone",)),), **labels),
        Turn("book it", moves=(Move.BOOK,), acts=(), **labels),
    )
    [episode] = episodes_of([Dialogue("1", turns)], TOPIC)
    assert [(beat.heard, acts.labels(beat.said)) for beat in episode.beats] == [
        ((Item("welcomemsg"),), ("inform food",)),
        ((OLIVE, Item("inform", "food", "greek")), ("request phone",)),
        ((OLIVE, Item("inform", "phone", "0111")), ("bye", "thankyou")),
    ]
    assert episode.task == GOAL


def episode(*pairs):
    return Episode(tuple(Beat(heard, GOAL, acts.filled(said, GOAL), "", {}) for heard, said in pairs), GOAL)


def test_the_f_score_is_over_acts_with_and_without_slots_and_leaves_out_noise():
    said = episode(((), ["inform food", "inform area"]), ((), ["request phone"]), ((), []))
    scores = act_scores([["inform food"], ["request address", "bye"], ["bye"]], [said])
    assert scores == {"act_f1": 80.0, "act_slot_f1": 33.33, "turns": 2}


def test_the_bigram_model_gives_the_commonest_answer():
    ask, more = (Item("request", "area"),), (Item("reqmore"),)
    train = episode((ask, ["inform area"]), (ask, ["inform area"]), (ask, ["negate"]), *[(more, ["bye"])] * 3)
    assert bigram_acts([train], [episode((ask, []), ((OLIVE,), []))]) == [("inform area",), ("bye",)]


def test_the_agenda_user_follows_a_corpus_dialogue(table):
    heard = [(Item("welcomemsg"),), (OLIVE,), (OLIVE, Item("inform", "phone", "0111"))]
    followed = episode(*zip(heard, (["inform food"], ["request phone"], ["bye"]), strict=True))
    chosen = [list(each) for each in agenda_acts(table, [followed], Random(0))]
    assert chosen == [["inform food"], ["request phone"], ["thankyou", "bye"]]
