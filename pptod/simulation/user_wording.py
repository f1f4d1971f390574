"""Puts acts into words, from nothing but the schema, the table and `phrases/`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import cast

from pptod.dialogue import words
from pptod.schema import SlotType
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.catalogue import Attribute, Catalogue
from pptod.simulation.phrasebook import Form, Kind, phrasebook
from pptod.simulation.spelling import mistype, spell

_FIELD = re.compile(r"\{([a-z]+)\}")
_NAMES_ITS_SLOT = re.compile(r"\{(label|name|counted|head)\}")
_MOST_DESCRIPTION_WORDS = 7
_COPIED = (SlotType.TIME, SlotType.DATE)
_DIVISIBLE = (Says.SEARCH, Says.INFORM, Says.ORDER, Says.BOOK, Says.ACCEPT)
_DIVIDED = 0.35  # the share of those acts whose values take two sentences
_CHATTER = 0.2
_TYPOS = 0.08
_HASTY = 0.25  # the share of messages in lower case without punctuation

Fields = Callable[[str], str | None]
"""The text of a phrase's field, or None if this act has none."""


def word_message(message: Message, catalogue: Catalogue, is_only_domain: bool, rng: Random) -> str:
    return Draft(catalogue, is_only_domain, rng).write(message)


class Draft:
    """One message being written. Values stand in it as `{0}`, `{1}`, ..., out of the reach of typing noise."""

    def __init__(self, catalogue: Catalogue, is_only_domain: bool, rng: Random) -> None:
        self._catalogue = catalogue
        self._is_only_domain = is_only_domain
        self._rng = rng
        self._spellings: dict[tuple[str, str], str] = {}  # by slot and value

    def write(self, message: Message) -> str:
        text = " ".join(sentence for act in message.acts for sentence in self._sentences(act)).removesuffix(",")
        if self._rng.random() < _TYPOS:
            text = mistype(text, self._rng)
        if self._rng.random() < _HASTY:
            text = re.sub(self._rng.choice(("[.,!?]", "[.,!?']")), "", text.lower())
        elif self._rng.random() < 0.3:
            text = text.removesuffix(".")
        return self.finish(text)

    def finish(self, text: str) -> str:
        """`text` with its values in place."""
        spellings = list(self._spellings.values())

        def article(found: re.Match[str]) -> str:
            following = spellings[int(found[2])] if found[2] else found[3]
            return f"{found[1]}n " if following[0].lower() in "aeiou" else found[0]

        return re.sub(r"\b([Aa]) (?=\{(\d+)\}|(\w))", article, text).format(*spellings)

    def said(self, values: Mapping[str, str]) -> dict[str, str]:
        """The words that the draft has for the times and dates among `values`."""
        slots = self._catalogue.domain.slots
        return {
            slot: self._spellings[slot, value]
            for slot, value in values.items()
            if slots[slot].type in _COPIED and (slot, value) in self._spellings
        }

    def sentence(self, phrases: Sequence[str], act: UserAct, **fields: str) -> str:
        text = self._pick(phrases, lambda field: fields.get(field) or self._act_field(field, act))
        assert text is not None, f"no wording for {act} among {phrases}"
        text = re.sub(r" (?=[.,!?])", "", " ".join(text.split()))
        return text[0].upper() + text[1:] + ("" if text[-1] in ".,!?" else ".")

    def _sentences(self, act: UserAct) -> Iterator[str]:
        book, rng = phrasebook(), self._rng
        slots = [slot for slot in act.values if slot != self._catalogue.key]
        later = []
        if act.name in _DIVISIBLE and len(slots) > (act.name == Says.INFORM) and rng.random() < _DIVIDED:
            later = rng.sample(slots, rng.randint(1, max(1, len(slots) - 1)))
        first = replace(act, values={slot: value for slot, value in act.values.items() if slot not in later})
        if act.name in book.before and rng.random() < _CHATTER:
            yield self.sentence(book.before[act.name], act)
        yield self.sentence(book.user[act.name], first)
        if later:
            yield self.sentence(book.user[Says.ADD], UserAct(Says.ADD, {slot: act.values[slot] for slot in later}))
        if act.name in book.after and rng.random() < _CHATTER:
            yield self.sentence(book.after[act.name], act)

    def _pick(self, phrases: Sequence[str], fields: Fields) -> str | None:
        """Any of the phrases whose fields can all be filled."""
        # A phrase's alternatives differ in their fields, so each phrase gets several chances.
        for phrase in self._rng.sample(phrases, len(phrases)) * 8:
            pieces = _FIELD.split(phrasebook().expand(phrase, self._rng))
            filled = [fields(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
            if None not in filled:
                return "".join(filter(None, filled))
        return None

    def _keep(self, slot: str, value: str) -> str:
        if (slot, value) not in self._spellings:
            self._spellings[slot, value] = spell(self._catalogue.attributes[slot], value, self._rng)
        return f"{{{list(self._spellings).index((slot, value))}}}"

    def _act_field(self, field: str, act: UserAct) -> str | None:
        catalogue = self._catalogue
        values = {slot: value for slot, value in act.values.items() if slot != catalogue.key}
        needs_no_noun = self._is_only_domain or act.name != Says.SEARCH
        match field:
            case "thing":
                return catalogue.thing
            case "described" if 0 < len(words(catalogue.domain.description).split()) <= _MOST_DESCRIPTION_WORDS:
                return words(catalogue.domain.description)
            case "it":
                return self._row(act)
            case "wish" | "wishes":
                return self._wish(values, needs_no_noun, plural=field == "wishes")
            case "vague" if values and needs_no_noun:
                return f"{self._rng.choice(('something', 'something', 'one', 'somewhere'))} {self._details(values)}"
            case "topic" if catalogue.subject in values and needs_no_noun:
                subject = catalogue.subject or ""
                head = self._phrase("bare", subject, values.pop(subject), act)
                return head and f"{head} {self._details(values)}"
            case "details" if values:
                return self._details(values)
            case "more":
                return self._details(values)
            case "plain" if not values:
                return ""
            case "unnamed" if catalogue.key not in act.values:
                return ""
            case "alone" if self._is_only_domain:
                return ""
            case "untimed" if all(slot.type != SlotType.TIME for slot in catalogue.domain.tracked.values()):
                return ""
            case "clauses" if values:
                return self._clauses(values, act)
            case "values" if len(values) > 1:
                return self._each("bare", values, act, ", ")
            case "tells" if values:
                return self._each("tell", values, act, " and ")
            case "bare" | "answer" | "any" if len(values) == 1:
                return self._phrase(cast(Form, field), *values.popitem(), act)
            case "question" if len(act.slots) == 1:
                form: Form = "check" if act.mentions else "ask"
                return self._phrase(form, act.slots[0], act.mentions[0] if act.mentions else None, act)
            case "questions" | "requests" if len(act.slots) > (field == "questions"):
                form = "ask" if field == "questions" else "request"
                return self._each(form, dict.fromkeys(act.slots), act, self._rng.choice((" and ", ", and ", "? ")))
            case "labels" if act.slots and not act.mentions:
                *others, last = (self._label(catalogue.attributes[slot]) for slot in act.slots)
                return f"{', '.join(others)} and {self._rng.choice(('the ', ''))}{last}" if others else last
            case "options" if len(act.mentions) > 1:
                return " or ".join(self._keep(act.slots[0], value) for value in act.mentions)
            case "first" | "second" if len(act.mentions) > (field == "second"):
                is_sayable = catalogue.domain.slots[act.slots[0]].type != SlotType.BOOLEAN
                return self._keep(act.slots[0], act.mentions[field == "second"]) if is_sayable else None
            case "former" if act.mentions:
                return self._phrase("after", act.slots[0], act.mentions[0], act)
        return None

    def _row(self, act: UserAct) -> str:
        key = self._catalogue.key or self._catalogue.domain.key
        if key and key in act.values:
            return self._keep(key, act.values[key])
        return phrasebook().expand("<it>", self._rng).format(thing=self._catalogue.thing)

    def _wish(self, values: Mapping[str, str], needs_no_noun: bool, plural: bool) -> str:
        """Such as "a cheap pottery workshop on Tuesday", "a cheap pottery" or "a cheap place on Tuesday"."""
        subject, rng, act = self._catalogue.subject, self._rng, UserAct(Says.SEARCH)
        tried = [slot for slot in values if rng.random() < (0.75 if slot == subject else 0.5)]
        tried.sort(key=lambda slot: slot == subject)
        before = {slot: text for slot in tried if (text := self._phrase("before", slot, values[slot], act))}
        noun = self._catalogue.thing
        # The plural of an unknown value could not be traced back to it.
        may_lead = subject in before and (
            not plural or values[subject] in self._catalogue.attributes[subject].vocabulary
        )
        if may_lead and (needs_no_noun or rng.random() < 0.3) and rng.random() < 0.5:
            noun = ""  # the value itself may be one: "a kayak", "a dentist"
        elif needs_no_noun and rng.random() < 0.2:
            noun = phrasebook().expand("<place>", rng)
        head = " ".join(filter(None, (*before.values(), noun)))
        details = self._details({slot: value for slot, value in values.items() if slot not in before})
        return (
            f"{head}s {details}"
            if plural
            else f"a {rng.choice(('', '', '', '', '', 'good ', 'nice '))}{head} {details}"
        )

    def _details(self, values: Mapping[str, str]) -> str:
        slots = self._rng.sample(list(values), len(values))
        phrases = (self._phrase("after", slot, values[slot], UserAct(Says.INFORM)) or "" for slot in slots)
        return self._rng.choice((" ", " ", " ", ", ", " and ")).join(phrases)

    def _clauses(self, values: Mapping[str, str], act: UserAct) -> str | None:
        """A statement for each value, or one statement with the other values as its details."""
        first, *others = self._rng.sample(list(values), len(values))
        if self._rng.random() < 0.5:
            return self._each("clause", {slot: values[slot] for slot in (first, *others)}, act, " and ")
        clause = self._phrase("clause", first, values[first], act)
        return clause and f"{clause} {self._details({slot: values[slot] for slot in others})}"

    def _each(self, form: Form, values: Mapping[str, str | None], act: UserAct, separator: str) -> str | None:
        phrases = [self._phrase(form, slot, value, act) for slot, value in values.items()]
        return None if None in phrases else separator.join(filter(None, phrases))

    def _label(self, attribute: Attribute) -> str:
        return self._rng.choice((attribute.name, attribute.noun))

    def _phrase(self, form: Form, slot: str, value: str | None, act: UserAct) -> str | None:
        """A phrase about one slot, most often from its most specific kind."""
        attribute = self._catalogue.attributes[slot]

        def fields(field: str) -> str | None:
            match field:
                case "value" if value is not None:
                    return self._keep(slot, value)
                case "bounded" if value is not None:
                    bound = phrasebook().expand(phrasebook().bounds[attribute.slot.match], self._rng)
                    return f"{bound} {self._keep(slot, value)}"
                case "head":
                    return attribute.head
                case "verb":
                    return attribute.verb
                case "label":
                    return self._label(attribute)
                case "name":
                    return attribute.name
                case "unit":
                    return attribute.unit
                case "counted":
                    return attribute.unit or attribute.name
            return self._act_field(field, act)

        pools = [
            phrases
            for kind in attribute.kinds
            if (phrases := self._usable(kind, form, slot, value, self._catalogue.key in act.values))
        ]
        if not pools:
            return None
        return self._pick(self._rng.choices(pools, [0.1**rank for rank in range(len(pools))])[0], fields)

    def _usable(self, kind: Kind, form: Form, slot: str, value: str | None, names_row: bool) -> Sequence[str]:
        """The kind's phrases that cannot be taken for another slot's."""
        phrases = kind.phrases.get(form, ())
        if not phrases or (kind.values and (value or "").lower() not in kind.values):
            return ()
        is_question = form in ("ask", "check")
        if is_question and names_row:
            phrases = tuple(phrase for phrase in phrases if "{it}" in phrase)
        domain, attributes = self._catalogue.domain, self._catalogue.attributes
        rivals = (attributes[each] for each in (domain.columns if is_question else domain.tracked) if each != slot)
        is_shared = form not in ("answer", "tell") and any(
            any(kind is other for other in rival.kinds)
            and (form in ("ask", "any", "request") or _may_hold(rival, attributes[slot], kind, value))
            for rival in rivals
        )
        return [phrase for phrase in phrases if _NAMES_ITS_SLOT.search(phrase)] if is_shared else phrases


def _may_hold(rival: Attribute, attribute: Attribute, kind: Kind, value: str | None) -> bool:
    """Whether a value of one slot could be taken for another's. An unknown one could, if they share known ones."""
    if not rival.vocabulary:
        return not kind.values
    known = (value,) if value in attribute.vocabulary else attribute.vocabulary[:5]
    return any(each in rival.vocabulary for each in known)
