from pathlib import Path
from types import SimpleNamespace

import pytest

from pptod.assistant import Assistant, Session
from pptod.assistant.model import Speech, Understanding
from pptod.booking import DryBackend, open_backend, open_store
from pptod.database import Database
from pptod.prompting import load_prompt_set
from pptod.prompting.delimited import Delimited
from pptod.schema import Schema

from ..serving.scripted import INN, ROWS


class ScriptedModel:
    """Says what a test tells it to, so that the code around the model can be shown wrong outputs too."""

    reads_state = True

    def __init__(self, schema):
        self.prompter = SimpleNamespace(prompts=load_prompt_set("compact"), notation=Delimited(schema))
        self.update = self.template = ""
        self.shown = None

    def understand(self, contexts, memories):
        return [Understanding(None, self.prompter.notation.read_update(self.update, each)) for each in contexts]

    def speak(self, contexts, memories):
        self.shown = contexts[0] if contexts else None
        return [Speech((), self.template) for _ in contexts]


class RecordingBackend(DryBackend):
    def __init__(self, schema):
        super().__init__(schema)
        self.requests = []
        self.answer = None

    def book(self, booking):
        self.requests.append(booking)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer or super().book(booking)


class Talk:
    """`settings` change the inn, and `others` are further domains. With a `store`, bookings are real."""

    def __init__(self, store=None, others=None, **settings):
        self.schema = Schema.model_validate({"domains": {"inn": INN | settings, **(others or {})}})
        self.model, self.backend = ScriptedModel(self.schema), RecordingBackend(self.schema)
        if store:
            self.backend = open_backend(self.schema, Path(), store)
        self.session = Session()
        self.use(ROWS)

    def use(self, rows):
        self.rows = rows
        self.assistant = Assistant(self.model, Database(self.schema, {"inn": rows}), self.backend)

    def __call__(self, text, update="inn: | |", template=""):
        self.model.update, self.model.template = update, template
        [result] = self.assistant.respond([(self.session, text)])
        self.session = Session.model_validate_json(result.session.model_dump_json())
        return result


@pytest.fixture
def talk():
    return Talk()


@pytest.fixture
def talk_with():
    return Talk


@pytest.fixture
def store(tmp_path):
    return open_store(str(tmp_path / "store.sqlite"))


@pytest.fixture
def unconfirmed():
    return Talk(confirm=False, keep_booked=True)
