import re
from collections import Counter
from itertools import pairwise
from random import Random
from types import SimpleNamespace

import pytest
import yaml

from pptod import bundled
from pptod.assistant.model import Speech, Understanding
from pptod.assistant.session import Session
from pptod.assistant.turn import Assistant
from pptod.corpora import domain_folder
from pptod.database import Database
from pptod.dialogue import DONTCARE, BookingStatus, Move, Update, difference
from pptod.prompting import load_prompt_set
from pptod.schema import Schema
from pptod.simulation import generate_dialogues
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.user_wording import word_message

HARBOUR = """
domains:
  ferry:
    table: ferries
    key: code
    search:
      origin: port of departure
      destination: port of arrival
      leaves: {type: time, match: at_least}
      arrives: {type: time, match: at_most}
    inform: {code: sailing code, fare: {type: number}}
    book: {adults: {type: integer}, bikes: {type: integer}}
    confirm: false
    keep_booked: true
  cafe:
    table: cafes
    key: name
    search:
      cuisine: ""
      seats: {type: integer, match: at_least}
      terrace: {type: boolean}
    inform: {vegan: {description: is vegan, type: boolean}, phone: phone number}
  porter:
    book:
      pickup: where to collect the bags
      date: {type: date}
      collect_at: {type: time, unless: deliver_by}
      deliver_by: {type: time, unless: collect_at}
      kilos: {description: weight in kilos, type: number}
      fragile: {type: boolean}
      size: {values: [small, large]}
"""
PORTS = ["Skerry", "Holm", "Tarbet"]
TABLES = {
    "ferry": [
        {"code": f"F{a}{b}{hour}", "origin": PORTS[a], "destination": PORTS[b], "fare": "7.5"}
        | {"leaves": f"{hour}:10", "arrives": f"{hour + 1}:55"}
        for a in range(3)
        for b in range(3)
        for hour in (8, 13, 22)
        if a != b
    ],
    "cafe": [
        {"name": "Café {Süd}, Bar; & Grill", "cuisine": "Alpine", "seats": "40", "terrace": "yes", "vegan": "no"},
        {"name": "Net [Loft]", "cuisine": "fish", "seats": "12", "terrace": "no", "vegan": "", "phone": "0042"},
        {"name": "Sprout", "cuisine": "salad", "seats": "", "terrace": "yes", "vegan": "yes", "phone": "0077"},
    ],
}


def database_of(text, tables):
    return Database(Schema.model_validate(yaml.safe_load(text)), tables)


def generate(database, count=300, seed=0):
    return list(generate_dialogues(database.schema, database, count, seed))


def turns_of(dialogues):
    return [turn for dialogue in dialogues for turn in dialogue.turns]


@pytest.fixture(scope="module")
def workshops():
    return domain_folder.read(bundled.folder("examples") / "workshops").database


@pytest.fixture(scope="module")
def harbour():
    return database_of(HARBOUR, TABLES)


@pytest.fixture(scope="module")
def workshop_dialogues(workshops):
    return generate(workshops)


@pytest.fixture(scope="module")
def harbour_dialogues(harbour):
    return generate(harbour)


def test_a_seed_fixes_the_dialogues(workshops, workshop_dialogues):
    assert generate(workshops, 20) == workshop_dialogues[:20]
    assert turns_of(generate(workshops, 20, seed=1)) != turns_of(workshop_dialogues[:20])


def test_every_move_and_act_is_taught(workshop_dialogues, harbour_dialogues):
    turns = turns_of(workshop_dialogues + harbour_dialogues)
    assert {move for turn in turns for move in turn.moves} == set(Move)
    assert {act.name for turn in turns for act in turn.acts or ()} == {
        *("inform", "request", "recommend", "nooffer", "offerbook", "book", "nobook"),
        *("reqmore", "bye", "welcome", "greet"),
    }


def test_no_markup_is_left_in_the_words(workshop_dialogues, harbour_dialogues):
    for turn in turns_of(workshop_dialogues + harbour_dialogues):
        said = re.sub(r"(?i)\{süd\}|\[loft\]", "", f"{turn.user} {turn.reply}")
        assert turn.user.strip() and turn.reply != "" and not re.search(r"[][{}<>|]", said), turn


def test_text_that_enters_the_state_was_said_or_offered(harbour_dialogues):
    for dialogue in harbour_dialogues:
        threads = {}
        for before, turn in pairwise(dialogue.turns):
            threads[before.domain] = before.offer or threads.get(before.domain, "")
            changes = difference(before.state, turn.state).get(turn.domain, {})
            for slot in changes.keys() & {"origin", "destination", "name", "cuisine", "pickup", "size"}:
                if changes[slot] not in (None, DONTCARE):
                    value = changes[slot].lower()
                    spellings = {"small": "small|little|compact", "large": "large|big"}.get(value, re.escape(value))
                    offer = threads.get(turn.domain, "")
                    assert re.search(spellings, f"{turn.user} {before.reply} {offer}".lower()), turn


def test_two_slots_with_the_same_values_are_told_apart(harbour_dialogues):
    first = [each.turns[0] for each in harbour_dialogues if "destination" in each.turns[0].state.get("ferry", {})]
    assert len(first) > 20
    for turn in first:
        port = turn.state["ferry"]["destination"]
        assert re.search(rf"(?i)(?:to|for) {port}|dest|arr|{port} as the|(?:is|be) {port}", turn.user), turn


def test_matches_are_the_rows_that_meet_the_state(harbour_dialogues):
    counts = set()
    for turn in turns_of(harbour_dialogues):
        if turn.domain == "ferry" and turn.reply:
            wish = {slot: value for slot, value in turn.state.get("ferry", {}).items() if value != DONTCARE}
            counts.add(turn.matches)
            assert turn.matches == sum(
                all(wish.get(port, row[port]) == row[port] for port in ("origin", "destination"))
                and row["leaves"].zfill(5) >= wish.get("leaves", "00:00")
                and row["arrives"].zfill(5) <= wish.get("arrives", "24:00")
                for row in TABLES["ferry"]
            )
    assert {0, 1, 3} < counts


def test_yes_and_no_come_from_the_row(harbour_dialogues):
    answers = {
        (turn.entity["name"][:3], turn.template.removeprefix("I have [name]. ").replace("[name]", "it"))
        for turn in turns_of(harbour_dialogues)
        if turn.asked == ("vegan",) and turn.template
    }
    assert answers == {
        ("Caf", "No, it is not vegan."),
        ("Net", "I'm sorry, I have no information on the vegan."),
        ("Spr", "Yes, it is vegan."),
    }


def test_a_booking_follows_a_plain_yes_to_its_exact_values(workshop_dialogues):
    pairs = [pair for dialogue in workshop_dialogues for pair in pairwise(dialogue.turns)]
    booked = [(before, turn) for before, turn in pairs if turn.booking and turn.reply.startswith("Booked")]
    assert len(booked) > 25
    for before, turn in booked:
        state, what = turn.state["workshop"], before.reply.removeprefix("Shall I book ").removesuffix("?")
        assert all(state[slot] in what for slot in ("title", "people", "customer"))
        assert (turn.moves, turn.template) == ((Move.YES,), None)
        assert turn.reply.startswith(f"Booked: {what}. Your reference is ")
    after = {slot for before, turn in pairs if before.booking and turn.reply for slot in turn.state.get("workshop", {})}
    assert after and after.isdisjoint({"title", "people", "customer"})


def test_keep_booked_leaves_the_values_in_the_state(harbour_dialogues):
    kept = [
        turn.state["ferry"] == before.state["ferry"]
        for dialogue in harbour_dialogues
        for before, turn in pairwise(dialogue.turns)
        if before.domain == "ferry" and before.booking == BookingStatus.CONFIRMED and turn.reply
    ]
    assert kept and all(kept)


def test_a_time_or_date_is_labelled_with_the_words_that_stand_for_it(harbour_dialogues):
    labelled = 0
    for dialogue in harbour_dialogues:
        for before, turn in pairwise(dialogue.turns):
            changes = difference(before.state, turn.state).get(turn.domain, {})
            for slot in changes.keys() & {"leaves", "arrives", "date", "collect_at", "deliver_by"}:
                if changes[slot] not in (None, DONTCARE):
                    labelled += 1
                    assert turn.said[slot] in (before.reply if turn.said[slot] not in turn.user else turn.user), turn
    assert labelled > 100


def test_a_proposed_value_enters_the_state_only_with_a_yes(harbour_dialogues):
    pairs = [pair for dialogue in harbour_dialogues for pair in pairwise(dialogue.turns)]
    adopted = [turn for _, turn in pairs if any(words not in turn.user for words in turn.said.values())]
    assert len(adopted) > 5
    assert all(Move.YES in turn.moves for turn in adopted)


def test_drawn_values_keep_to_their_bounds():
    book = "{guests: {type: integer, min: '20', max: '25'}, at: {type: time, min: '09:00', max: '11:00'}}"
    states = [
        turn.state.get("hall", {})
        for turn in turns_of(generate(database_of(f"domains: {{hall: {{book: {book}}}}}", {}), 60))
    ]
    assert {state["guests"] for state in states if "guests" in state} == {"20", "21", "22", "23", "24", "25"}
    assert all("09:00" <= state["at"] <= "11:00" for state in states if "at" in state)


def test_the_dialogues_do_not_depend_on_the_day(harbour, harbour_dialogues, monkeypatch):
    monkeypatch.setenv("PPTOD_NOW", "2040-06-01")
    assert generate(harbour, 30) == harbour_dialogues[:30]


def test_names_seldom_repeat_so_that_they_must_be_copied(workshop_dialogues):
    names = Counter(turn.state["workshop"]["customer"] for turn in turns_of(workshop_dialogues) if turn.booking)
    assert len(names) > 0.9 * names.total()
    assert not all(name.isascii() for name in names)


@pytest.mark.parametrize(
    ("domain", "tables"),
    [
        ("{}", {}),
        ("{search: {colour: ''}}", {}),
        ("{table: t, key: name}", {"thing": [{"name": "Solo"}]}),
        ("{table: t, key: name, search: {name: '', colour: ''}}", {"thing": [{"name": "Solo", "colour": ""}]}),
        ("{table: t, key: id, inform: {id: ''}, book: {size: {values: [one]}}}", {"thing": [{"id": "7"}]}),
        ("{table: t, key: name, search: {on_day: {type: date}}}", {"thing": [{"name": "A", "on_day": "2030-01-31"}]}),
    ],
)
def test_the_barest_domains_give_short_dialogues(domain, tables):
    dialogues = generate(database_of(f"domains: {{thing: {domain}}}", tables), 100)
    assert all(0 < len(dialogue.turns) < 20 for dialogue in dialogues)


class Oracle:
    """A model that outputs the labels of `turn`."""

    reads_state = False
    prompter = SimpleNamespace(prompts=load_prompt_set("compact"), notation=SimpleNamespace(has_moves=True))

    def understand(self, contexts, memories):
        turn, changes = self.turn, difference(contexts[0].previous, self.turn.state)
        return [Understanding(update=Update(turn.domain, changes, turn.asked, turn.moves), intent=None)]

    def speak(self, contexts, memories):
        return [Speech(acts=self.turn.acts or (), template=self.turn.template or "") for _ in contexts]


def test_the_served_turn_reproduces_the_dialogues_from_their_labels(workshops, monkeypatch):
    monkeypatch.setattr("pptod.simulation.user_wording._TYPOS", 0)  # a mistyped yes is asked about again
    monkeypatch.setattr("pptod.simulation.generator._FREE_CLERK", 0)
    oracle = Oracle()
    assistant = Assistant(oracle, workshops)
    for dialogue in generate_dialogues(workshops.schema, workshops, 300, 0):
        session = Session()
        for oracle.turn in dialogue.turns:
            if (turn := oracle.turn).reply is None:
                break
            (result,) = assistant.respond([(session, turn.user)])
            session = result.session
            assert (result.state, result.matches) == (turn.state, turn.matches), turn
            # The assistant may add a sentence that it owes, and has its own references.
            assert turn.reply.split("Your reference")[0] in result.response, turn


def test_a_correction_is_worded_even_if_the_wrong_value_is_not_known(workshops):
    catalogue = Catalogue("workshop", workshops.schema.domains["workshop"], workshops)
    message = Message("workshop", (UserAct(Says.CORRECT, {"craft": "pottery"}, ("craft",)),))
    assert all(word_message(message, catalogue, True, Random(seed)) for seed in range(60))
