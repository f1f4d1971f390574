"""Plays a user's example conversations to an assistant, and compares its states and intents with theirs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pptod.assistant import Assistant, Result, Session, check_message
from pptod.corpora.domain_folder import typed_state
from pptod.corpora.messages import read_dialogues
from pptod.database import Database
from pptod.dialogue import Dialogue, Turn, difference, fold
from pptod.errors import InputError

_BATCH_SIZE = 32


@dataclass(frozen=True)
class Example:
    place: str  # its file and line
    dialogue: Dialogue


@dataclass(frozen=True)
class Mismatch:
    place: str
    turn: int  # among the user's messages, from 1
    message: str
    label: str  # "intent", or a domain and a slot: "hotel.area"
    expected: str | None
    got: str | None


def read_examples(file: Path) -> list[Example]:
    examples = [Example(*each) for each in read_dialogues(file, joins=False)]
    for example in examples:
        for number, turn in enumerate(example.dialogue.turns, 1):
            check_message(turn.user, f"{example.place}, turn {number}: the message")
        if not any(turn.state is not None or turn.intent for turn in example.dialogue.turns):
            raise InputError(f'{example.place}: nothing is expected. Give a user message a "state" or an "intent".')
    if not examples:
        raise InputError(f'{file}: holds no conversation. Write one {{"messages": [...]}} a line.')
    return examples


def replay(assistant: Assistant, examples: Sequence[Example]) -> list[list[Mismatch]]:
    """The mismatches of each example. Bookings are dry, whatever the assistant's back end is."""
    dry = Assistant(assistant.model, assistant.database)
    typed = [_typed(example, assistant.database) for example in examples]
    batches = (typed[start : start + _BATCH_SIZE] for start in range(0, len(typed), _BATCH_SIZE))
    return [mismatches for batch in batches for mismatches in _play(dry, batch)]


def _typed(example: Example, database: Database) -> Example:
    turns = tuple(
        replace(turn, state=turn.state and typed_state(turn.state, database, f"{example.place}, turn {number}"))
        for number, turn in enumerate(example.dialogue.turns, 1)
    )
    return replace(example, dialogue=replace(example.dialogue, turns=turns))


def _play(assistant: Assistant, examples: Sequence[Example]) -> list[list[Mismatch]]:
    dialogues = [example.dialogue for example in examples]
    sessions = [Session(history=[each.opening] if each.opening else [], salt=each.id) for each in dialogues]
    mismatches: list[list[Mismatch]] = [[] for _ in examples]
    for number in range(max(len(each.turns) for each in dialogues)):
        turns = {index: each.turns[number] for index, each in enumerate(dialogues) if number < len(each.turns)}
        results = assistant.respond([(sessions[index], turn.user) for index, turn in turns.items()])
        for (index, turn), result in zip(turns.items(), results, strict=True):
            # The next message answers the reply that the file gives, if it gives one.
            sessions[index] = result.session.with_reply(turn.reply) if turn.reply else result.session
            place = examples[index].place
            mismatches[index] += (Mismatch(place, number + 1, turn.user, *each) for each in _differences(turn, result))
    return mismatches


def _differences(turn: Turn, result: Result) -> Iterator[tuple[str, str | None, str | None]]:
    if turn.intent and fold(turn.intent) != fold(result.intent or ""):
        yield "intent", turn.intent, result.intent
    if turn.state is not None:
        for name, changes in difference(turn.state, result.state).items():
            yield from ((f"{name}.{slot}", turn.state.get(name, {}).get(slot), got) for slot, got in changes.items())
