"""A corpus's dialogue from the user's side: what was heard, wanted and said at each turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from pptod.baselines.simulators import acts
from pptod.baselines.simulators.acts import Items
from pptod.baselines.simulators.topic import Topic
from pptod.corpora.goals import goals_by_turn
from pptod.dialogue import Dialogue, Goal, Item, Move, Turn

_MOVES = {
    Move.HELLO: acts.HELLO,
    Move.YES: acts.AFFIRM,
    Move.NO: acts.NEGATE,
    Move.ANOTHER: acts.REQALTS,
    Move.THANKS: acts.THANKS,
}
_FAREWELL = Turn("thank you, goodbye", user_items=(Item(acts.THANKS), Item(acts.BYE)))


@dataclass(frozen=True)
class Beat:
    heard: Items
    goal: Goal
    said: Items  # empty for a noise, or for acts that no simulator has
    text: str
    state: Mapping[str, str]  # after the message


@dataclass(frozen=True)
class Episode:
    beats: tuple[Beat, ...]
    task: Goal  # what the user was after in the end


def episodes_of(dialogues: Iterable[Dialogue], topic: Topic) -> list[Episode]:
    """Of the dialogues that speak of the topic, and have acts or the labels to derive them from."""
    known = frozenset(acts.user_labels(topic))
    itemised = (each if each.opening_items else _itemised(each, topic) for each in dialogues)
    return [
        _episode(each, topic, known) for each in itemised if any(turn.domain == topic.domain for turn in each.turns)
    ]


def goal_changes(episodes: Sequence[Episode]) -> float:
    """The share in which the user changes the goal on hearing that nothing meets it."""
    return fmean(
        any(
            before.goal != beat.goal and any(each.act == acts.CANTHELP for each in beat.heard)
            for before, beat in pairwise(episode.beats)
        )
        for episode in episodes
    )


def _episode(dialogue: Dialogue, topic: Topic, known: frozenset[str]) -> Episode:
    def narrowed(goal: Goal) -> Goal:
        constraints = {slot: value for slot, value in goal.constraints.items() if slot in topic.constraints}
        return Goal(constraints, tuple(slot for slot in goal.requests if slot in topic.requests))

    heard = [dialogue.opening_items, *(turn.reply_items or () for turn in dialogue.turns[:-1])]
    beats = tuple(
        Beat(
            items,
            narrowed(turn.goal or Goal({})),
            tuple(each for each in turn.user_items or () if acts.label(each) in known),
            turn.user,
            _values(turn, topic),
        )
        for items, turn in zip(heard, dialogue.turns, strict=True)
    )
    return Episode(beats, narrowed((dialogue.goals or {}).get(topic.domain, beats[-1].goal)))


def _values(turn: Turn, topic: Topic) -> dict[str, str]:
    return {
        slot: value for slot, value in (turn.state or {}).get(topic.domain, {}).items() if slot in topic.constraints
    }


def _itemised(dialogue: Dialogue, topic: Topic) -> Dialogue:
    """The search for a row, with acts derived from the other labels. It ends with a farewell where booking begins."""
    turns = list(_searching(dialogue, topic))
    if not turns:
        return Dialogue(dialogue.id, ())
    turns.append(replace(_FAREWELL, state=turns[-1].state))
    requests = dict.fromkeys(slot for turn in turns for slot in turn.asked or ())
    goals = goals_by_turn([_values(turn, topic) for turn in turns], list(requests))
    with_goals = tuple(replace(turn, goal=goal) for turn, goal in zip(turns, goals, strict=True))
    return Dialogue(dialogue.id, with_goals, opening_items=(Item(acts.WELCOME),))


def _searching(dialogue: Dialogue, topic: Topic) -> Iterator[Turn]:
    before: Mapping[str, str] = {}
    offered = None
    for turn in (each for each in dialogue.turns if each.domain == topic.domain):
        moves, values = turn.moves or (), _values(turn, topic)
        is_named = offered is None and topic.key in (turn.state or {}).get(topic.domain, {})
        if is_named or turn.booking or not {Move.BOOK, Move.BYE, Move.RESTART}.isdisjoint(moves):
            return
        if turn.state is None or turn.acts is None:
            continue
        said = [Item(name) for move, name in _MOVES.items() if move in moves]
        said += [Item(acts.INFORM, slot, value) for slot, value in values.items() if before.get(slot) != value]
        said += [Item(acts.REQUEST, slot) for slot in turn.asked or ()]
        reply = _reply(turn, values, offered, topic)
        offered = next((each.value for each in reply if each.act == acts.OFFER), offered)
        before = values
        yield replace(turn, user_items=tuple(said), reply_items=reply)


def _reply(turn: Turn, values: Mapping[str, str], offered: str | None, topic: Topic) -> Items:
    slots = {act.name: act.slots for act in turn.acts or ()}
    items = tuple(Item(acts.REQUEST, slot) for slot in slots.get("request", ()) if slot in topic.constraints)
    row, told = turn.entity or {}, [*slots.get("inform", ()), *slots.get("recommend", ())]
    if "nooffer" in slots:
        items += acts.refusal_of(values)
    elif topic.key in row and (turn.offer or (offered and told)):
        items += acts.offer_of(row, [*told, *(values if row[topic.key] != offered else ())], topic)
    return items or (Item(acts.REQMORE),)
