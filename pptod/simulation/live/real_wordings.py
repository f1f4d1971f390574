"""A corpus's user utterances, indexed by what they do and with their values cut out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from random import Random

from pptod.assistant.slot_words import spoken_of
from pptod.assistant.wording import fill
from pptod.corpora import Corpus
from pptod.corpora.delexicalise import Phrases, Words, replace_spans, spelling
from pptod.database import Database
from pptod.dialogue import DONTCARE, PLACEHOLDER, Move, Turn, difference, words
from pptod.errors import InputError
from pptod.schema import Domain, Schema, Slot, SlotType
from pptod.simulation.acts import Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.phrasebook import phrasebook
from pptod.simulation.spelling import spell

# Signs of a value, a wish or a question that has no label. A capital inside a sentence starts a name.
_UNLABELLED = re.compile(
    r"\d|(?<=[a-z,] )(?!I\b)[A-Z]|(?i:\b(?:same|also|too|as well|other|not|cancel|reference|confirmation|any\w* else"
    r"|today|tonight|tomorrow|morning|noon|afternoon|evening|week\w*|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|myself|just me|alone|wife|husband|one (?:person|people|night|ticket|seat|room))\b)"
)
_ELSE = re.compile(r"\b(?:(?:any )?other|any\w* else)\b", re.IGNORECASE)
_INDIFFERENT = re.compile(r"\b(?:any\w*|matter|preference|care|whatever|either)\b", re.IGNORECASE)
_YES_OR_NO = re.compile(r"\W*(?:yes|yeah|yep|sure|no|nope)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:no|without)\b|n't\b", re.IGNORECASE)
_COURTESIES = frozenset((Move.HELLO, Move.THANKS))

# Which utterances can stand for an act, the closest first.
_STAND_INS = {
    Says.NAME: (Says.SEARCH,),
    Says.ORDER: (Says.SEARCH,),
    Says.ANSWER: (Says.ANSWER, Says.INFORM, Says.BOOK, Says.SEARCH),
    Says.SHRUG: (Says.ANSWER,),
    Says.WAIVE: (Says.INFORM,),
    Says.INFORM: (Says.INFORM, Says.BOOK, Says.SEARCH),
    Says.CORRECT: (Says.CORRECT, Says.INFORM),
    Says.CHECK: (Says.ASK,),
    Says.ACCEPT: (Says.ACCEPT, Says.BOOK),
    Says.CONFIRM: (Says.CONFIRM, Says.ACCEPT),
}
_DIVISIBLE = (Says.SEARCH, Says.NAME, Says.ORDER, Says.INFORM, Says.BOOK, Says.ACCEPT, Says.ASK)


@dataclass(frozen=True)
class _Shape:
    """What an utterance does."""

    domain: str  # "" for a courtesy
    act: Says
    values: frozenset[tuple[str, str | None]]  # a value is None where it was cut out
    asked: frozenset[str]


class RealWordings:
    """Domains and slots of the corpus stand for the model's that have the same names.

    Only `split` is read, so that one split can serve development and another the reported figure.
    """

    def __init__(self, corpus: Corpus, database: Database, split: str = "dev") -> None:
        self._schema = database.schema
        self._source = corpus.schema
        self._known = Phrases(_known_values(corpus.schema, corpus.database) | _known_values(database.schema, database))
        index: dict[_Shape, dict[str, None]] = defaultdict(dict)
        for dialogue in corpus.dialogues(split):
            for before, turn in pairwise((Turn("", domain="", state={}), *dialogue.turns)):
                if entry := self._entry(before, turn):
                    index[entry[0]][entry[1]] = None
        if not any(shape.domain for shape in index):
            raise InputError(
                f"{corpus.name}: no utterance of its {split} split is fully labelled in a domain of this model "
                f"({', '.join(self._schema.domains)}). Give --wordings a corpus with the same domain and slot names."
            )
        self._templates = {shape: tuple(templates) for shape, templates in index.items()}

    def word(self, act: UserAct, catalogue: Catalogue, rng: Random) -> str | None:
        """What a person wrote to do the same, with the act's values; None if nobody did."""
        if not (templates := self._for(act, catalogue)):
            return None
        cut = (slot for slot, value in act.values.items() if _is_cut(catalogue.domain.slots[slot], value))
        spelled = {slot: spell(catalogue.attributes[slot], act.values[slot], rng) for slot in cut}
        return fill(rng.choice(templates), spelled).text

    def narrowed(self, act: UserAct, catalogue: Catalogue) -> UserAct:
        """The most of an act that a person has said in one message, or else all of it. The rest can follow later."""
        slots = (*act.values, *act.slots) if act.name in _DIVISIBLE else ()
        parts = (
            replace(
                act,
                values={slot: value for slot, value in act.values.items() if slot in kept},
                slots=tuple(slot for slot in act.slots if slot in kept),
            )
            for size in range(len(slots), 0, -1)
            for kept in combinations(slots, size)
            if catalogue.key in kept or catalogue.key not in slots
        )
        return next((part for part in parts if self._for(part, catalogue)), act)

    def _for(self, act: UserAct, catalogue: Catalogue) -> tuple[str, ...]:
        slots = catalogue.domain.slots
        if act.name == Says.CHECK and slots[act.slots[0]].type != SlotType.BOOLEAN:
            return ()
        values = frozenset((slot, None if _is_cut(slots[slot], v) else v) for slot, v in act.values.items())
        asked = frozenset(act.slots if act.name in (Says.ASK, Says.CHECK) else ())
        domain = "" if act.name in (Says.THANKS, Says.BYE) else catalogue.name
        shapes = (_Shape(domain, name, values, asked) for name in _STAND_INS.get(act.name, (act.name,)))
        pools = (self._templates.get(shape, ()) for shape in shapes)
        # Whatever their labels, "Fine. What is it like?" is no plain yes, and "Pick one with a sauna" is no question.
        if act.name in (Says.CONFIRM, Says.CHECK):
            pools = (tuple(each for each in pool if ("?" in each) == (act.name == Says.CHECK)) for pool in pools)
        return next(filter(None, pools), ())

    def _entry(self, before: Turn, turn: Turn) -> tuple[_Shape, str] | None:
        name = turn.domain or ""
        if turn.state is None or before.state is None or turn.asked is None or turn.moves is None:
            return None
        changes = difference(before.state, turn.state)
        values = {slot: value for slot, value in changes.get(name, {}).items() if value}
        if name not in self._schema.domains or name not in self._source.domains or changes not in ({}, {name: values}):
            return None
        domain = self._schema.domains[name]
        if values.keys() - domain.tracked.keys() or set(turn.asked) - domain.columns.keys():
            return None
        act = _act(before, turn, values, domain)
        cut = {slot: value for slot, value in values.items() if _is_cut(domain.slots[slot], value)}
        kept = {slot: value for slot, value in values.items() if slot not in cut}
        template = _cut_out(turn, cut, self._source.domains[name])
        if not act or not template or not self._holds_no_more(template, turn, act, kept):
            return None
        shape = frozenset((kept | dict.fromkeys(cut)).items())
        return _Shape("" if act in (Says.THANKS, Says.BYE) else name, act, shape, frozenset(turn.asked)), template

    def _holds_no_more(self, template: str, turn: Turn, act: Says, kept: Mapping[str, str]) -> bool:
        """Whether the words around the cut values say all that is labelled, and nothing else."""
        name, asked = turn.domain or "", turn.asked or ()
        domain, rest = self._source.domains[name], PLACEHOLDER.sub("_", template)
        rest = _ELSE.sub("another", rest) if act == Says.ANOTHER else rest
        own_name = "" if act in (Says.THANKS, Says.BYE) else spelling(_noun(name))
        if _UNLABELLED.search(rest) or any(found != own_name for *_, found in Words(rest).find(self._known)):
            return False
        if bool(_INDIFFERENT.search(rest)) != (DONTCARE in kept.values()) and (kept or "?" not in rest):
            return False
        if act not in (Says.ACCEPT, Says.CONFIRM, Says.DECLINE, Says.BYE) and not kept and _YES_OR_NO.match(rest):
            return False
        if act != Says.DECLINE and _NEGATION.search(rest) and set(kept.values()) <= {"yes"}:
            return False
        spoken = set(spoken_of(rest, domain))
        needed = set() if act == Says.ANSWER else kept.keys()
        unlabelled = spoken - {*kept, *asked, *PLACEHOLDER.findall(template)}
        is_telling = (each in domain.inform or domain.slots[each].type == SlotType.BOOLEAN for each in unlabelled)
        if not needed <= spoken or any(is_telling) or (asked and unlabelled):
            return False
        # Among several domains, an opening has to say which it is about.
        return act != Says.SEARCH or len(self._schema.domains) == 1 or own_name in spelling(rest) or "[" in template


def _act(before: Turn, turn: Turn, values: Mapping[str, str], domain: Domain) -> Says | None:
    moves = set(turn.moves or ()) - _COURTESIES
    if not values and not turn.asked and moves <= {Move.BYE}:
        return Says.BYE if moves else Says.THANKS if Move.THANKS in (turn.moves or ()) else None
    if before.domain != turn.domain:
        return Says.SEARCH if values and not turn.asked and moves <= {Move.BOOK} else None
    if turn.asked:
        return None if values or moves else Says.ASK
    last = {act.name: act.slots for act in before.acts or ()}
    if moves == {Move.ANOTHER}:
        return None if values else Says.ANOTHER
    if not values and Move.BOOK not in moves:
        is_asked = "confirm" in last or "offerbook" in last
        answer = Says.CONFIRM if moves == {Move.YES} else Says.DECLINE if moves == {Move.NO} else None
        return answer if is_asked else None
    if moves == {Move.YES, Move.BOOK}:
        return Says.ACCEPT
    if not moves <= {Move.BOOK}:
        return None
    if values.keys() & (before.state or {}).get(turn.domain or "", {}).keys():
        return Says.CORRECT
    if len(values) == 1 and values.keys() <= set(last.get("request", ())):
        return Says.ANSWER
    return Says.BOOK if moves and values.keys() <= {*domain.book, domain.key} else Says.INFORM


def _is_cut(slot: Slot, value: str) -> bool:
    """A yes, a no and a "don't care" are said by the whole sentence, and cannot be swapped."""
    return slot.type != SlotType.BOOLEAN and value != DONTCARE


def _cut_out(turn: Turn, values: Mapping[str, str], domain: Domain) -> str | None:
    """The utterance with a placeholder for each value, if each stands in it just once."""
    spans = []
    for slot, value in values.items():
        ways = [turn.said.get(slot, value), value, *domain.slots[slot].synonyms.get(value, ())]
        ways += [word for number, word in enumerate(phrasebook().numbers) if str(number) == value]
        found = sorted(Words(turn.user).find(Phrases(ways)), key=lambda each: each[0] - each[1])
        if not found or any(start < found[0][0] or end > found[0][1] for start, end, _ in found):
            return None
        spans.append((found[0][0], found[0][1], slot))
    template = " ".join(replace_spans(turn.user, spans).split())
    return template if len(PLACEHOLDER.findall(template)) == len(values) else None


def _noun(domain: str) -> str:
    """ "Hotels_4" is about a hotel."""
    return re.sub(r"s?[ \d]*$", "", words(domain))


def _known_values(schema: Schema, database: Database | None) -> set[str]:
    known = {*phrasebook().numbers[2:], *(form for name in schema.domains for form in _plural(_noun(name)))}
    for name, domain in schema.domains.items():
        for slot, about in domain.tracked.items():
            if about.type == SlotType.TEXT:
                cells: Iterable[str] = database.values(name, slot) if database else ()
                ways = (*about.values, *cells, *(way for group in about.synonyms.values() for way in group))
                known.update(form for way in ways for form in _plural(way))
    return known


def _plural(noun: str) -> Iterator[str]:
    yield from (noun, f"{noun}s")
