"""The records of a prompt set's YAML file."""

from string import Formatter
from typing import Literal, Self

from pydantic import PositiveInt, field_validator, model_validator

from pptod import bundled
from pptod.dialogue import Task
from pptod.files import Strict, read_yaml, validate

_GIVEN = ("history", "slots", "previous", "offer")
FIELDS = {
    Task.NLU: _GIVEN,
    Task.DST: (*_GIVEN, "intent"),
    Task.POL: (*_GIVEN, "intent", "state", "facts"),
    Task.NLG: (*_GIVEN, "intent", "state", "facts", "acts"),
}
"""What each task's templates may show: nothing that a later task predicts."""


def fields_of(template: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(template) if name is not None]


def _wraps_one_value(template: str) -> str:
    if fields_of(template) != [""]:
        raise ValueError("needs exactly one {} for the text")
    return template


class History(Strict):
    utterances: PositiveInt = 200
    tokens: PositiveInt  # the oldest are cut
    user: str
    system: str

    _check = field_validator("user", "system")(_wraps_one_value)


class TaskPrompt(Strict):
    input: str  # the encoder's
    start: str  # the decoder's forced first tokens
    end: str  # the one token that ends the output
    limit: PositiveInt

    def shows(self, field: str) -> bool:
        return field in fields_of(self.input + self.start)


class PromptSet(Strict):
    name: str
    notation: Literal["delimited", "bracketed"]
    added_tokens: tuple[str, ...] = ()
    lowercase: bool = False  # of the input and of state values; replies keep their case
    describe_slots: bool = False  # whether `{slots}` shows the schema's descriptions or nothing
    history: History
    labels: dict[str, str] = {}  # wraps a field, unless the field is empty
    tasks: dict[Task, TaskPrompt]

    @model_validator(mode="after")
    def _fields_are_known(self) -> Self:
        for template in self.labels.values():
            _wraps_one_value(template)
        for task, prompt in self.tasks.items():
            if fields_of(prompt.input).count("history") != 1 or "history" in fields_of(prompt.start):
                raise ValueError(f"{task} needs {{history}} once, in its input")
            for name in fields_of(prompt.input + prompt.start):
                if name not in FIELDS[task]:
                    raise ValueError(f"{task} cannot show {{{name}}}. It may show: {', '.join(FIELDS[task])}")
        return self


def load_prompt_set(name: str) -> PromptSet:
    """A bundled prompt set by its name, or any other by its path."""
    path = bundled.find("prompts", name, "prompt set")
    return validate(PromptSet, read_yaml(path), path)
