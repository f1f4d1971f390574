from collections import deque
from types import SimpleNamespace

import pytest

from pptod import bundled
from pptod.assistant import Assistant
from pptod.assistant.model import Speech, Understanding
from pptod.database import Database
from pptod.dialogue import Task, Update
from pptod.prompting import Amount, load_prompt_set
from pptod.prompting.delimited import Delimited
from pptod.schema import Schema, read_schema
from pptod.simulation.acts import Replies, Reply
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.clerk_wording import _acts_and_template
from pptod.simulation.live.reading import Reader
from pptod.simulation.live.user import RuleUser

CABIN = {
    "description": "cabins for 2 to 6 by the lake",
    "table": "cabins.csv",
    "key": "name",
    "search": {
        "shore": "side of the lake",
        "sauna": {"description": "has a sauna", "type": "boolean"},
        "price": {"description": "price in euros", "type": "number", "match": "at_most", "unit": "euros"},
    },
    "inform": {
        "phone": "phone number",
        "warden": "warden",
        "beds": {"description": "number of beds", "type": "integer"},
    },
    "book": {
        "people": {"description": "number of people", "type": "integer", "max": "8"},
        "nights": {"description": "number of nights", "type": "integer"},
        "customer": "name for the booking",
    },
}
FERRY = {
    "description": "crossings by ferry",
    "book": {
        "date": {"description": "date of the crossing", "type": "date"},
        "time": {"description": "time of departure", "type": "time"},
        "bicycle": {"description": "has a bicycle", "type": "boolean"},
    },
}
COLUMNS = ("name", "shore", "sauna", "price", "phone", "warden", "beds")
CABINS = [
    ("Otter Lodge", "north", "yes", "60", "0111", "Mr. Reed", "4"),
    ("St. Anne's Rest", "north", "no", "85.5", "", "Ida Moss", "2"),
    ("No. 9 {Süd} [old], Booked & Co!", "south", "", "40", "0333", "Ida Moss", "6"),
    ("Heron Hut", "south", "yes", "120", "0444", "Per Falk", "3"),
    ("Ask", "north", "no", "35", "0555", "Per Falk", "2"),
]


class PerfectModel:
    """Is told what each user means, and speaks as the clerk of the generated dialogues, whom a trained model copies."""

    tasks = frozenset(Task)
    reads_state = False

    def __init__(self, database):
        domains = database.schema.domains
        self.catalogues = {name: Catalogue(name, domain, database) for name, domain in domains.items()}
        self.prompter = SimpleNamespace(prompts=load_prompt_set("compact"), notation=Delimited(database.schema))
        self.meant = deque()

    def understand(self, contexts, memories):
        if not self.meant:  # the halves of a message whose whole was read perfectly
            return [Understanding(None, Update(each.topic)) for each in contexts]
        return [Understanding(None, self.update(self.meant.popleft(), each)) for each in contexts]

    def update(self, message, context):
        name = message.domain or context.topic
        return Update(name, {name: message.values} if message.values else {}, message.asked, message.moves)

    def speak(self, contexts, memories):
        return [Speech((), self.template(each) if each.facts.domain else "") for each in contexts]

    def template(self, context):
        return self.worded(self.reply(context), context.facts.domain)

    def worded(self, reply, domain):
        return _acts_and_template(reply, self.catalogues[domain])[1]

    def reply(self, context):
        facts = context.facts
        catalogue, said = self.catalogues[facts.domain], context.state.get(facts.domain, {})
        if facts.booking or facts.amount == Amount.NONE:
            return Reply(Replies.BOOK if facts.booking else Replies.NO_MATCH)
        if facts.answers:
            row = {slot: answer for slot, answer in facts.answers.items() if answer != "unknown"}
            return Reply(Replies.INFORM, tuple(facts.answers), names_row=not facts.named, row=row)
        if facts.missing:
            return Reply(Replies.REQUEST, facts.missing[:1])
        if not facts.amount or facts.named:
            return Reply(Replies.REQMORE)
        unsaid = [slot for slot in catalogue.categories if slot not in said]
        if facts.amount == Amount.MANY and len(said) < 2 and unsaid:
            return Reply(Replies.REQUEST, tuple(unsaid[:1]))
        offer = Replies.ONLY_MATCH if facts.amount == Amount.ONE else Replies.FIRST_MATCH
        return Reply(Replies.NAMED_MATCH if catalogue.key in said else offer, invites=True)


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setenv("PPTOD_NOW", "2031-05-14")


@pytest.fixture
def lake():
    def make(domains=("cabin", "ferry"), **settings):
        described = {"cabin": CABIN | settings, "ferry": FERRY}
        schema = Schema.model_validate({"domains": {name: described[name] for name in domains}})
        rows = [dict(zip(COLUMNS, cells, strict=True)) for cells in CABINS]
        return Database(schema, {"cabin": rows} if "cabin" in domains else {})

    return make


@pytest.fixture(params=["bikes", "garden", "workshops"])
def example(request):
    """The folder of a bundled example, and its tables."""
    folder = bundled.folder("examples") / request.param
    return folder, Database.open(read_schema(folder / "domain.yaml"), folder)


@pytest.fixture
def readers_of():
    def make(database):
        domains = database.schema.domains
        return {name: Reader(Catalogue(name, domain, database), database) for name, domain in domains.items()}

    return make


@pytest.fixture
def perfect(monkeypatch):
    """The real assistant around a model that makes no mistake."""
    word = RuleUser.speak

    def make(database):
        model = PerfectModel(database)

        def speak(user, reply):
            utterance = word(user, reply)
            if utterance:
                model.meant.append(utterance.message)
            return utterance

        monkeypatch.setattr(RuleUser, "speak", speak)
        return Assistant(model, database)

    return make
