from collections import deque
from types import SimpleNamespace

import pytest

from pptod.assistant import Assistant
from pptod.assistant.model import Speech, Understanding
from pptod.database import Database
from pptod.dialogue import Task, Update
from pptod.prompting import load_prompt_set
from pptod.prompting.delimited import Delimited
from pptod.schema import Schema
from pptod.simulation.catalogue import Catalogue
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
    """Is told what each user means, and words offers and questions as a model trained on a domain folder does."""

    tasks = frozenset(Task)

    def __init__(self, schema):
        self.schema = schema
        self.prompter = SimpleNamespace(prompts=load_prompt_set("compact"), notation=Delimited(schema))
        self.meant = deque()

    def understand(self, contexts, memories):
        return [Understanding(None, self.update(self.meant.popleft(), each)) for each in contexts]

    def update(self, message, context):
        name = message.domain or context.topic
        return Update(name, {name: message.values} if message.values else {}, message.asked, message.moves)

    def speak(self, contexts, memories):
        return [Speech((), self.template(each.facts)) for each in contexts]

    def template(self, facts):
        if not facts.amount or facts.named or facts.answers or facts.missing or facts.booking:
            return ""
        key = self.schema.domains[facts.domain].key
        return f"I found [count] matches. How about [{key}]? Would you like to book it?"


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
        model = PerfectModel(database.schema)

        def speak(user, reply):
            utterance = word(user, reply)
            if utterance:
                model.meant.append(utterance.message)
            return utterance

        monkeypatch.setattr(RuleUser, "speak", speak)
        return Assistant(model, database)

    return make
