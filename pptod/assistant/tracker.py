"""A tracker that stands in for the T5's. It gives the values; moves and asked slots still come from the T5."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from pptod.assistant.asides import is_empty
from pptod.assistant.session import Session
from pptod.dialogue import State, Update, difference, fold, words
from pptod.errors import InputError
from pptod.schema import Schema

UTTERANCES = 60
"""How much of a conversation a session keeps for a tracker, which may read all of it."""


class Tracker(Protocol):
    @property
    def tracked(self) -> Sequence[tuple[str, str]]:
        """The slots that it can fill, each with its domain first."""

    def track(self, histories: Sequence[Sequence[str]], previous: Sequence[State]) -> list[State]:
        """The state after each history, which ends with the user's message. `previous` is its own last one."""


class StandIn:
    """Takes what a tracker's state changes by, and not the state itself.

    A session's state also moves without the tracker: by a booking, a fresh start, or a correction by staff. One that
    reads the whole dialogue would put the old values back.
    """

    def __init__(self, tracker: Tracker, schema: Schema) -> None:
        self._tracker = tracker
        ours = {(fold(name), fold(slot)): (name, slot) for name, slot in _slots(schema)}
        theirs = {(fold(name), fold(slot)): (name, slot) for name, slot in tracker.tracked}
        self._slots = {theirs[key]: ours[key] for key in theirs if key in ours}
        if not self._slots:
            raise InputError(
                f"The tracker follows {', '.join(dict(tracker.tracked))} and the model "
                f"{', '.join(schema.domains) or 'nothing'}, with no slot in common. Train both on the same data."
            )

    def updates(self, sessions: Sequence[Session], updates: Sequence[Update]) -> list[Update]:
        """The T5's `updates` with the tracker's values. Each session's `belief` moves on."""
        beliefs = self._tracker.track([each.history for each in sessions], [each.belief for each in sessions])
        return list(map(self._update, sessions, updates, beliefs, strict=True))

    def _update(self, session: Session, update: Update, belief: State) -> Update:
        message, is_cut = f" {words(session.history[-1])} ", len(session.history) >= UTTERANCES
        moved = difference(session.belief, belief)
        changes: dict[str, dict[str, str | None]] = {}
        for (their_domain, their_slot), (name, slot) in self._slots.items():
            value = belief.get(their_domain, {}).get(their_slot)
            # A value that has left the window is not withdrawn, and one that the user says again is new.
            is_new = their_slot in moved.get(their_domain, {}) and (value is not None or not is_cut)
            is_lacking = name == update.domain and slot not in session.state.get(name, {})
            if is_new or (value and is_lacking and f" {words(value)} " in message):
                changes.setdefault(name, {})[slot] = value
        domains = [name for name, values in changes.items() if any(values.values())]
        covered = set(self._slots.values())
        for name, values in update.changes.items():
            for slot in values:
                if (name, slot) not in covered:
                    changes.setdefault(name, {})[slot] = values[slot]
        session.belief = belief
        # The T5 names the domain, unless it has made nothing of the message.
        if domains and update.domain not in domains and (not update.domain or is_empty(update, session.topic)):
            update = replace(update, domain=domains[0])
        return replace(update, changes=changes)


def _slots(schema: Schema) -> Iterator[tuple[str, str]]:
    return ((name, slot) for name, domain in schema.domains.items() for slot in domain.tracked)
