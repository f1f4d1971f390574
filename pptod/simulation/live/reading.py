"""Reads a reply as a person would, from its text alone. The user and the judge both do."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pptod.assistant.limits import in_the_past
from pptod.assistant.slot_words import features_of
from pptod.assistant.wording import speaker
from pptod.database import Database
from pptod.database.values import NUMERIC, plain
from pptod.dialogue import Row
from pptod.schema import SlotType
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.live.mentions import Lexicon, Mention
from pptod.simulation.live.questions import requested_slots
from pptod.simulation.live.rewordings import Reworded, Rewordings
from pptod.simulation.live.searches import stated_search
from pptod.simulation.live.sentences import LABEL, NEGATION, VALUE, Claim, Sentence, claim_of

_SENTENCE_END = re.compile(
    r"(?<=[.?!])\s+|\s*\n\s*"
    r"|(?<=[,;])\s+(?=(?:(?:and|but|so) )?(?:would|shall|should|do|is|can|may|what|anything)\b[^.?!]*\?)"
)
_CLAUSE = re.compile(r"(?:(?![,;]| but | and (?:it|is|has|no|does|offers)\b).)+", re.IGNORECASE)
_GIVES = re.compile(rf"(?: (?:of|for) (?:the )?{VALUE}+)?(?::|,? (?:is|are|will be))+ (?:(?:an?|the) )?[$£€]?")
_COUNT_BEFORE = re.compile(
    r"(?:there (?:are|is)|(?:i|we)(?:'ve| have| found| see| show)(?: found)?)(?: only| just| about| a total of)? $",
    re.IGNORECASE,
)
_COUNT_AFTER = re.compile(r" (?:match|option|result|choice)", re.IGNORECASE)
_ONLY_ONE = re.compile(r"\b(?:only (?:match|option|one)|(?:one|a single) (?:match|option|result))\b", re.IGNORECASE)
_REFERENCE = re.compile(r"\b(?:reference|confirmation)(?: number| code| #)?(?: is| will be|:)+ #?(\S*[^\s.,!])", re.I)
_UNKNOWN_NAME = re.compile(
    r"\b(?:[Hh]ow about|I have|I found|There is also|One is|match is|recommend|suggest) (?=[A-Z])"
)
_MOST_ROWS = 50


@dataclass(frozen=True)
class Reading:
    sentences: tuple[Sentence, ...]
    requested: tuple[str, ...]  # the slots that it asks for

    def first(self, claim: Claim) -> Sentence | None:
        return next((each for each in self.sentences if each.claim == claim), None)

    @property
    def search(self) -> Mapping[str, str]:
        return stated.search if (stated := self.first(Claim.SEARCHED)) else {}

    @property
    def invites(self) -> bool:
        """Whether it ends by offering to book."""
        return any(
            re.match(r"(?i)(?:would|shall|should|can|do) .*\b(?:book|reserv)", s.frame) for s in self.sentences[-1:]
        )


class Reader:
    """Reads replies about one domain, and looks up its rows."""

    def __init__(self, catalogue: Catalogue, database: Database) -> None:
        self.catalogue = catalogue
        self.database = database
        self._domain = catalogue.domain
        descriptions = (domain.description for domain in database.schema.domains.values())
        self._lexicon = Lexicon(catalogue, descriptions, database.now(catalogue.name).year)
        self._rewordings = Rewordings(speaker(database.schema, "").responses | catalogue.domain.responses)
        self._rows: dict[str, list[Row]] = defaultdict(list)
        for row in catalogue.rows:
            self._rows[self.name(row)].append(row)

    def name(self, row: Row) -> str:
        return plain(row.get(self._domain.key or "", ""))

    def named(self, name: str) -> Sequence[Row]:
        return self._rows.get(plain(name), ())

    def fits(self, row: Row, constraints: Mapping[str, str]) -> bool:
        # One at a time, since in a search a name overrides the rest.
        return all(self.database.fits(self.catalogue.name, row, dict([each])) for each in constraints.items())

    def is_over(self, row: Row) -> bool:
        """Whether its date has passed, so that nobody can want it."""
        return any(in_the_past(self._domain, row, self.database.now(self.catalogue.name)))

    def matching(self, constraints: Mapping[str, str]) -> Sequence[Row]:
        rows = self.database.lookup(self.catalogue.name, constraints, limit=_MOST_ROWS).rows
        return [row for row in rows if not self.is_over(row)]

    def read(self, text: str, spoken: Iterable[str] = ()) -> Reading:
        """`spoken` are values that the conversation has brought up, such as a customer's name."""
        mentions = self._lexicon.find(text, spoken)
        masked = _masked(text, mentions)
        edges = [0, *(edge for found in _SENTENCE_END.finditer(masked) for edge in found.span()), len(text)]
        spans = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
        sentences, requested = [], []
        for (start, end), reworded in self._rewordings.group(text, spans):
            inside = [each for each in mentions if start <= each.start < end]
            if reworded:
                inside = [each for each in inside if reworded.is_filled(each.start)]
            sentence = self._sentence(text, (start, end), inside, reworded)
            sentences.append(sentence)
            if reworded and reworded.kind == "request" and reworded.slot:
                requested.append(reworded.slot)
            elif sentence.is_question and sentence.claim is None and not sentence.names:
                words = _masked(text, [each for each in inside if each.values])[start:end]
                requested += requested_slots(words, sentence.labels, self.catalogue)
        return Reading(tuple(sentences), tuple(requested))

    def _sentence(
        self, text: str, span: tuple[int, int], mentions: Sequence[Mention], reworded: Reworded | None
    ) -> Sentence:
        masked = _masked(text, mentions)
        masked = reworded.without_fixed_words(masked) if reworded else masked
        frame = masked[slice(*span)]
        values = list(self._labelled(text, masked, span[1], mentions))
        labels = frozenset(slot for each in mentions for slot in each.labels)
        features, negated = self._polarities(text, masked, span, mentions)
        if reworded:
            # The domain's own wording says what the sentence that it replaces says.
            frame = reworded.default_with(frame)
            labels |= set(filter(None, (reworded.slot,)))
            if reworded.kind == "answer":
                values = [replace(each, labels=labels) for each in values]
            elif reworded.kind in ("answer_yes", "answer_no"):
                features = dict.fromkeys(filter(None, (reworded.slot, *features)), reworded.kind.partition("_")[2])
        is_listed = any(self._is_booked_with(each) for each in values) or bool(reworded and "confirm" in reworded.kind)
        claim = claim_of(frame, is_listed)
        if claim == Claim.SEARCHED:
            listed = reworded.fillings[0] if reworded and reworded.fillings else (span[0], span[1] - 1)
            search = stated_search(text, listed, mentions, self._domain)
            return Sentence(span, frame, claim, (), (), frozenset(), {}, frozenset(), (), search=search)
        counted = None if claim else self._count(masked, span[0], values)
        count = int(min(counted.values)) if counted else 1 if not claim and _ONLY_ONE.search(frame) else None
        naming = (each for each in values if self._is_name(each) and each is not counted)
        names = frozenset(name for each in naming for name in each.values if name in self._rows)
        denied = [
            each for each in values if not claim and each.holders and any(a <= each.start < b for a, b in negated)
        ]
        reference = _REFERENCE.search(masked, *span)
        return Sentence(
            span,
            frame,
            Claim.COUNT if count is not None else claim,
            tuple(each for each in values if each is not counted and each not in denied),
            tuple(each for each in denied if not each.is_everyday),
            labels,
            features,
            names,
            tuple(row for name in sorted(names) for row in self._rows[name]),
            count,
            text[slice(*reference.span(1))] if reference else None,
            self._stranger(text, masked, span, mentions),
        )

    def _is_name(self, value: Mention) -> bool:
        return self._domain.key in value.holders and (not value.labels or self._domain.key in value.labels)

    def _is_booked_with(self, value: Mention) -> bool:
        slots = value.labels or value.holders
        return not slots.isdisjoint(self._domain.book) if slots else not value.is_everyday

    def _labelled(self, text: str, masked: str, end: int, mentions: Sequence[Mention]) -> Iterator[Mention]:
        """The values, each with the slots that the words beside it give it for: "price is 20", "2 people"."""
        found = {each.start: replace(each, labels=frozenset()) for each in mentions if _is_value(each, masked)}
        for value, label in pairwise(mentions):
            is_adjacent = masked[value.end : label.start] in (" ", "-") and value.type == SlotType.NUMBER
            if is_adjacent and value.start in found and not _GIVES.match(masked, label.end):
                slots = frozenset(slot for slot in label.labels if self._domain.slots[slot].type in NUMERIC)
                found[value.start] = replace(found[value.start], labels=slots)
        for label, start in _labels_that_give(masked, mentions):
            start = next((at for at in found if label.end < at <= start and found[at].end > start), start)
            # In a list, "customer: Ann Lee please" does not give "Ann Lee".
            rest = re.match(r"[^,)]*(?=[,)])", masked[start:end]) if masked[label.end] == ":" else None
            is_free = any(self._domain.slots[slot].type == SlotType.TEXT for slot in label.labels)
            if rest and (start not in found or (is_free and re.search(r"\w", rest[0]))):
                whole = text[start : start + rest.end()]
                found = {at: each for at, each in found.items() if not start <= at < start + rest.end()}
                found[start] = Mention(start, start + rest.end(), whole, frozenset((plain(whole),)))
            if start in found:
                found[start] = replace(found[start], labels=label.labels)
        return (found[start] for start in sorted(found))

    def _polarities(
        self, text: str, masked: str, span: tuple[int, int], mentions: Sequence[Mention]
    ) -> tuple[dict[str, str], list[tuple[int, int]]]:
        """What the sentence says of yes-or-no columns, and the stretches that follow a negation."""
        words = _masked(text, [each for each in mentions if not each.labels])
        features: dict[str, str] = {}
        negated = []
        for clause in _CLAUSE.finditer(masked, *span):
            if negation := NEGATION.search(masked, *clause.span()):
                negated.append((negation.end(), clause.end()))
            features |= dict.fromkeys(
                features_of(words[slice(*clause.span())], self._domain), "no" if negation else "yes"
            )
        return features, negated

    def _count(self, masked: str, start: int, values: Sequence[Mention]) -> Mention | None:
        for each in values:
            is_whole = each.type == SlotType.NUMBER and min(each.values).isdigit() and not each.labels
            is_led = _COUNT_BEFORE.search(masked, start, each.start) and not self._is_name(each)
            if is_whole and (is_led or _COUNT_AFTER.match(masked, each.end)):
                return each
        return None

    def _stranger(self, text: str, masked: str, span: tuple[int, int], mentions: Sequence[Mention]) -> str | None:
        starts = [found.end() for found in _UNKNOWN_NAME.finditer(masked, *span)]
        for label, start in _labels_that_give(masked, mentions):
            is_column = any(self._domain.slots[slot].type != SlotType.BOOLEAN for slot in label.labels)
            is_stated = re.search(r"(?i)\b(?:the|its|their) $", masked[span[0] : label.start])
            if is_column and is_stated and not any(each.values and each.end > start for each in mentions):
                starts += [] if NEGATION.match(masked, start) or masked[span[1] - 1] == "?" else [start]
        return text[min(starts) : span[1]].rstrip(".?!") if starts else None


def _labels_that_give(masked: str, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, int]]:
    """Each label that is followed by "is" or a colon, and where its value starts."""
    for label in mentions:
        is_one_of_two = re.search(rf"{LABEL},? and (?:the )?$", masked[: label.start])
        if label.labels and not is_one_of_two and (found := _GIVES.match(masked, label.end)):
            yield label, found.end()


def _is_value(mention: Mention, masked: str) -> bool:
    return bool(mention.values) and not (mention.labels and _GIVES.match(masked, mention.end))


def _masked(text: str, mentions: Iterable[Mention]) -> str:
    """`text` with marks in place of the mentions, whose full stops and words would mislead."""
    characters = list(text)
    for each in mentions:
        if not each.is_everyday:
            characters[each.start : each.end] = (VALUE if each.values else LABEL) * (each.end - each.start)
    return "".join(characters)
