"""Looks the state up and chooses the row to speak of."""

from dataclasses import dataclass

from pptod.assistant.facts import changes_search, constraints
from pptod.assistant.session import Session, Thread
from pptod.assistant.tracking import Heard
from pptod.database import Database
from pptod.dialogue import Move, Row

_FIRST = 5  # matches that a turn reports
_NAMESAKES = 200  # rows of one name among which the offered one is sought


@dataclass(frozen=True)
class Search:
    matches: int | None = None  # None without a table
    row: Row | None = None
    is_settled: bool = False  # the user has seen the row or said enough to mean it
    is_last: bool = False  # another row was asked for, and there is none
    rows: tuple[Row, ...] = ()  # the first matches, `row` first


def search(session: Session, heard: Heard, database: Database) -> Search:
    name = session.topic
    if not name or not database.has_table(name):
        return Search()
    domain, thread = database.schema.domains[name], session.thread(name)
    key = domain.key or ""
    wishes = constraints(domain, session.state.get(name, {}))

    current = _current_row(database, name, thread)
    if any(slot in domain.search for slot in heard.changes):
        thread.shown = []
    if Move.ANOTHER in heard.moves and current:
        thread.shown = list(dict.fromkeys([*thread.shown, current[key]]))

    found = database.lookup(name, wishes, exclude=() if key in wishes else thread.shown, limit=_FIRST)
    if not found.matches:
        thread.offer, thread.named = None, False
        return Search(0)
    if current and not database.fits(name, current, wishes):
        current = None
    # A new bound reorders the rows, and the closest one should lead.
    moves_on = Move.ANOTHER in heard.moves or any(domain.slots[slot].match != "equal" for slot in heard.changes)
    candidates = (*found.rows, current) if moves_on else (current, *found.rows)
    row = next(filter(None, candidates), None) or database.lookup(name, wishes, limit=1).rows[0]
    thread.named = thread.named and row == thread.offer and not changes_search(domain, heard.changes, heard.moves)
    is_settled = row == current or found.matches == 1 or 2 * len(wishes) > len(domain.search)
    rows = (row, *(each for each in found.rows if each != row))[:_FIRST]
    return Search(found.matches, row, is_settled, Move.ANOTHER in heard.moves and not found.rows, rows)


def _current_row(database: Database, name: str, thread: Thread) -> Row | None:
    """The row under discussion, read anew by its name where it has one, since the table may have changed."""
    key = database.schema.domains[name].key
    if key and thread.mentioned:
        rows = database.lookup(name, {key: thread.mentioned}, limit=_NAMESAKES).rows
        return max(rows, key=lambda row: len(row.items() & (thread.offer or {}).items()), default=None)
    return thread.offer
