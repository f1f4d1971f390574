"""Reads MultiWOZ 2.0, 2.1 and 2.4: one `data.json` of logs, and lists of the dev and test dialogues."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

from pptod.corpora.corpus import Records, Skip
from pptod.corpora.multiwoz import benchmark
from pptod.corpora.multiwoz.facts import FactFinder
from pptod.corpora.multiwoz.labels import SCHEMA, Exchange, Item, dialogue_id, read_acts, read_values, well_formed
from pptod.corpora.multiwoz.text import detokenise
from pptod.corpora.multiwoz.turns import derive_turns
from pptod.corpora.records import NO_USER
from pptod.dialogue import Dialogue, State
from pptod.errors import InputError
from pptod.files import Readable, read_bytes, read_json

_LISTS = {"dev": "valListFile", "test": "testListFile"}


def holds(folder: Readable) -> bool:
    return (folder / "data.json").is_file() and any(_list_file(folder, split) for split in _LISTS)


class Logs:
    def __init__(self, folder: Readable, finder: FactFinder) -> None:
        self._path = folder / "data.json"
        self._finder = finder
        self._records = _by_id(self._path)
        acts = folder / "dialogue_acts.json"
        self._reply_acts = _by_id(acts) if acts.is_file() else {}

        listed = {split: _listed(folder, split) for split in _LISTS}
        # A dialogue in both lists is a test dialogue, so that nothing is ever selected on it.
        split_of = {name: split for split, names in listed.items() for name in names}
        self.absent = [Skip("listed for dev or test, but not in data.json")] * len(split_of.keys() - self._records)
        self._names: dict[str, list[str]] = {"train": [], "dev": [], "test": []}
        for name in self._records:
            self._names[split_of.get(name, "train")].append(name)

    def train_size(self) -> int:
        return len(self._names["train"])

    def splits(self) -> dict[str, Records]:
        return {split: partial(self._dialogues, names) for split, names in self._names.items() if names}

    def _dialogues(self, names: list[str]) -> Iterator[Dialogue | Skip]:
        for name in names:
            with well_formed(self._path, f"dialogue {name}"):
                record = self._records[name]
                turns = derive_turns(_exchanges(record["log"], self._reply_acts.get(name, {})), self._finder)
                goals = benchmark.goals(record) if record.get("goal") else None
            yield Dialogue(name, turns, goals=goals) if turns else NO_USER


def _by_id(path: Readable) -> dict[str, Any]:
    content = read_json(path)
    with well_formed(path, "top level"):
        return {dialogue_id(name): record for name, record in content.items()}


def _list_file(folder: Readable, split: str) -> Readable | None:
    """It holds one name a line, even where it is called `.json`."""
    files = (folder / f"{_LISTS[split]}{suffix}" for suffix in (".txt", ".json"))
    return next((file for file in files if file.is_file()), None)


def _listed(folder: Readable, split: str) -> list[str]:
    file = _list_file(folder, split)
    if file is None:
        raise InputError(
            f"{folder}: {_LISTS[split]}.txt is missing, so {split} dialogues would be trained on. "
            "Copy it from the release; an empty file says that there are none."
        )
    with well_formed(file, "list of names"):
        return [dialogue_id(name) for name in read_bytes(file).decode("utf-8-sig").split()]


def _exchanges(log: list[Any], acts_by_turn: Mapping[str, Any]) -> Iterator[Exchange]:
    has_user_acts = any(user.get("dialog_act") for user in log[::2])
    bookings: dict[str, int] = {}
    for number, (user, system) in enumerate(zip_longest(log[::2], log[1::2]), start=1):
        user_acts = (_items(user.get("dialog_act")) or ()) if has_user_acts else None
        if system is None:
            yield Exchange(detokenise(user["text"]), None, None, user_acts, None)
            break
        metadata = {name: labels for name, labels in (system.get("metadata") or {}).items() if name in SCHEMA.domains}
        earlier, bookings = (
            bookings,
            {domain: len(labels["book"].get("booked", ())) for domain, labels in metadata.items()},
        )
        yield Exchange(
            user=detokenise(user["text"]),
            reply=detokenise(system["text"]),
            state=_state(metadata) if metadata else None,
            user_acts=user_acts,
            reply_acts=_items(system.get("dialog_act")) or _items(acts_by_turn.get(str(number))),
            newly_booked=tuple(domain for domain, count in bookings.items() if count > earlier.get(domain, 0)),
            booked=benchmark.booked(system),
            reference=benchmark.reference(system),
        )


def _items(acts: Any) -> tuple[Item, ...] | None:
    """A turn that nobody labelled has no acts, or the words "No Annotation" in their place."""
    return read_acts(acts) if acts and not isinstance(acts, str) else None


def _state(metadata: Mapping[str, Any]) -> State:
    state = {}
    for domain, labels in metadata.items():
        said = [pair for pair in (*labels["semi"].items(), *labels["book"].items()) if pair[1] and pair[0] != "booked"]
        if said and (values := read_values(domain, said)):
            state[domain] = values
    return state
