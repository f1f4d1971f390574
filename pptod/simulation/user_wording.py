"""Puts a user's acts into words, from nothing but the schema, the table and `phrases.yaml`."""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import cast

from pptod.dialogue import words
from pptod.schema import SlotType
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.catalogue import Attribute, Catalogue
from pptod.simulation.phrasebook import Form, Kind, phrasebook
from pptod.simulation.spelling import mistype, spell

_FIELD = re.compile(r"\{([a-z]+)\}")
_NAMES_ITS_SLOT = re.compile(r"\{(label|name|counted)\}")
_TYPOS = 0.08
_HASTY = 0.3  # the share of messages in lower case without punctuation

Fields = Callable[[str], str | None]
"""The text of a phrase's field, or None if this act has none."""


def word_message(message: Message, catalogue: Catalogue, is_only_domain: bool, rng: Random) -> str:
    return _Draft(catalogue, is_only_domain, rng).write(message)


class _Draft:
    """One message being written. Values stand in it as `{0}`, `{1}`, ..., out of the reach of typing noise."""

    def __init__(self, catalogue: Catalogue, is_only_domain: bool, rng: Random) -> None:
        self._catalogue = catalogue
        self._is_only_domain = is_only_domain
        self._rng = rng
        self._values: list[str] = []

    def write(self, message: Message) -> str:
        text = " ".join(self._sentence(act) for act in message.acts).removesuffix(",")
        if self._rng.random() < _TYPOS:
            text = mistype(text, self._rng)
        if self._rng.random() < _HASTY:
            text = re.sub(self._rng.choice(("[.,!?]", "[.,!?']")), "", text.lower())
        elif self._rng.random() < 0.4:
            text = text.removesuffix(".")
        return re.sub(r"\b([Aa]) (?=\{(\d+)\}|(\w))", self._article, text).format(*self._values)

    def _article(self, found: re.Match[str]) -> str:
        following = self._values[int(found[2])] if found[2] else found[3]
        return f"{found[1]}n " if following[0].lower() in "aeiou" else found[0]

    def _sentence(self, act: UserAct) -> str:
        text = self._pick(phrasebook().user[act.name], lambda field: self._act_field(field, act))
        assert text is not None, f"phrases.yaml has no wording for {act}"
        text = re.sub(r" (?=[.,!?])", "", " ".join(text.split()))
        return text[0].upper() + text[1:] + ("" if text[-1] in ".,!?" else ".")

    def _pick(self, phrases: Sequence[str], fields: Fields) -> str | None:
        """Any of the phrases whose fields can all be filled."""
        for phrase in self._rng.sample(phrases, len(phrases)):
            pieces = _FIELD.split(phrasebook().expand(phrase, self._rng))
            filled = [fields(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
            if None not in filled:
                return "".join(filter(None, filled))
        return None

    def _keep(self, attribute: Attribute, value: str) -> str:
        self._values.append(spell(attribute, value, self._rng))
        return f"{{{len(self._values) - 1}}}"

    def _act_field(self, field: str, act: UserAct) -> str | None:
        catalogue = self._catalogue
        values = {slot: value for slot, value in act.values.items() if slot != catalogue.key}
        match field:
            case "thing":
                return words(catalogue.name)
            case "it":
                return self._row(act)
            case "wish":
                return self._wish(values, words(catalogue.name))
            case "vague" if values and (self._is_only_domain or act.name != Says.SEARCH):
                return self._wish(values, "")
            case "topic" if catalogue.subject in values and (self._is_only_domain or act.name != Says.SEARCH):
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
            case "clauses" if values:
                return " and ".join(self._phrase("clause", *each, act) or "" for each in values.items())
            case "bare" | "answer" | "any" if len(values) == 1:
                return self._phrase(cast(Form, field), *values.popitem(), act)
            case "question" if len(act.slots) == 1:
                form: Form = "check" if act.mentions else "ask"
                return self._phrase(form, act.slots[0], act.mentions[0] if act.mentions else None, act)
            case "labels" if len(act.slots) > 1:
                return " and the ".join(self._label(catalogue.attributes[slot]) for slot in act.slots)
            case "first" | "second" if catalogue.domain.slots[act.slots[0]].type != SlotType.BOOLEAN:
                return self._keep(catalogue.attributes[act.slots[0]], act.mentions[field == "second"])
            case "former":
                return self._phrase("after", act.slots[0], act.mentions[0], act)
        return None

    def _row(self, act: UserAct) -> str:
        key = self._catalogue.key
        if key and key in act.values:
            return self._keep(self._catalogue.attributes[key], act.values[key])
        return phrasebook().expand("<it>", self._rng).format(thing=words(self._catalogue.name))

    def _wish(self, values: Mapping[str, str], noun: str) -> str:
        """Such as "a pottery workshop on Tuesday", or without a noun, "something on Tuesday"."""
        act = UserAct(Says.SEARCH)
        tried = [
            slot for slot in values if noun and self._rng.random() < (0.85 if slot == self._catalogue.subject else 0.5)
        ]
        tried.sort(key=lambda slot: slot == self._catalogue.subject)
        before = {slot: text for slot in tried if (text := self._phrase("before", slot, values[slot], act))}
        head = (
            f"a {' '.join([*before.values(), noun])}" if noun else self._rng.choice(("something", "something", "one"))
        )
        return f"{head} {self._details({slot: value for slot, value in values.items() if slot not in before})}"

    def _details(self, values: Mapping[str, str]) -> str:
        slots = self._rng.sample(list(values), len(values))
        phrases = (self._phrase("after", slot, values[slot], UserAct(Says.INFORM)) or "" for slot in slots)
        return self._rng.choice((" ", " ", " ", ", ", " and ")).join(phrases)

    def _label(self, attribute: Attribute) -> str:
        return self._rng.choice((attribute.name, attribute.name, attribute.noun))

    def _phrase(self, form: Form, slot: str, value: str | None, act: UserAct) -> str | None:
        """A phrase about one slot, most often from its most specific kind."""
        attribute = self._catalogue.attributes[slot]

        def fields(field: str) -> str | None:
            match field:
                case "value" if value is not None:
                    return self._keep(attribute, value)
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
        return self._pick(self._rng.choices(pools, [0.2**rank for rank in range(len(pools))])[0], fields)

    def _usable(self, kind: Kind, form: Form, slot: str, value: str | None, names_row: bool) -> Sequence[str]:
        """The kind's phrases that cannot be taken for another slot's."""
        phrases = kind.phrases.get(form, ())
        if not phrases or (kind.values and (value or "").lower() not in kind.values):
            return ()
        is_question = form in ("ask", "check")
        if is_question and names_row:
            phrases = tuple(phrase for phrase in phrases if "{it}" in phrase)
        domain = self._catalogue.domain
        rivals = (
            self._catalogue.attributes[each]
            for each in (domain.columns if is_question else domain.tracked)
            if each != slot
        )
        is_shared = form != "answer" and any(
            any(kind is other for other in rival.kinds)
            and (form in ("ask", "any") or value in rival.vocabulary or not (rival.vocabulary or kind.values))
            for rival in rivals
        )
        return [phrase for phrase in phrases if _NAMES_ITS_SLOT.search(phrase)] if is_shared else phrases
