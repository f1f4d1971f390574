"""Fills a decoded reply sentence by sentence, and drops each sentence that the data does not bear out."""

import re
from dataclasses import dataclass
from itertools import takewhile

from pptod.assistant.facts import constraints
from pptod.assistant.search import Search
from pptod.assistant.slot_words import asked_for, features_of, is_label_of_another, spoken_of
from pptod.assistant.support import SENTENCE_END
from pptod.assistant.wording import Sentence, fill
from pptod.booking import Outcome, booking_values
from pptod.database import Database
from pptod.dialogue import COUNT, PLACEHOLDER, REFERENCE, BookingStatus, fold
from pptod.prompting import Facts
from pptod.schema import Domain

_MADE_UP = re.compile(
    r"[\d\[\]]|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)\b|\bcancel",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;:]| - |\b(?:but|and|so)\b")
_LABELLED = re.compile(rf"([^\]]*) (?:is|are|will be) {PLACEHOLDER.pattern}")
_SINGLES_OUT = re.compile(r"\b(?:includ\w+|such as|like|one|example|recommend|suggest|about|first|earliest)\b")
_SEVERAL = re.compile(
    rf"\bare \[{COUNT}\]|\[{COUNT}\] \w+[^\Wsu]s\b|\b(?:one|any|either|which) of (?:the[ms]e?|those)\b"
)
_STUTTER = re.compile(r"(?<![\w\[])(\w+|\w+ \w+(?= and))(?: and)? \1\b", re.IGNORECASE)
_ASKS = re.compile(
    r"\s*(?:or )?(?:would|shall|should|do|does|did|can|could|may|will|what|which|when|how|for how|is|are)\b",
    re.IGNORECASE,
)
_BOOKING_WORD = re.compile(r"\b(?:book|reserv)", re.IGNORECASE)
_NOT_YET = re.compile(r"\b(?:can|could|would|if|need|before|happy to)\b|'d\b", re.IGNORECASE)
_NEGATIVE = re.compile(r"\b(?:no(?! problem| worries)|not|none|nothing|unable|cannot|without)\b|n't\b", re.IGNORECASE)
_YES_OR_NO = re.compile(
    r"(?:yes|yeah|yep|nope|no(?! problem| worries)(?=[,.! ]*(?:it|they|there|that|i|$)))\b[^\w\[]*", re.IGNORECASE
)
_NO_MATCH = re.compile(
    r"\b(?:there(?: is| are|'s)|(?:i|we) (?:have|found|see|show)) (?:no|not|nothing|none)\b|\bthere (?:is|are)n't\b"
    r"|(?:n't|not|unable to) (?:seem to )?(?:have|find|see|seeing|finding|showing|locate) (?:any|an?\b)|\bno match"
    r"|\b(?:nothing|none)(?: \w+)? (?:match|fit)|\bno (?:other|more|further) (?:match|option|result)"
    r"|\blike to try (?:a different|another)\b",
    re.IGNORECASE,
)
_ONLY_ONE = re.compile(
    r"\b(?:(?:only|just) one|only (?:match|option|result)|(?:one|a single) (?:match|option|result))\b", re.IGNORECASE
)
_HAS_ROOM = re.compile(r"availab|\bin stock\b|\b(?:room|space) for\b|\b(?:places?|seats?|spaces?) left", re.IGNORECASE)
_REFUSED = re.compile(
    r"unsuccessful|not successful|unavailable|\bfully booked|(?:n't|not|no \w+) available|no availability|refused"
    r"|(?:n't|not|unable|cannot)(?: \w+){0,3} (?:book|reserve)\b",
    re.IGNORECASE,
)
_BOOKED = re.compile(
    r"\b(?:booked|reserved|successful\w*|confirmed|all set|(?:reference|confirmation) (?:number|code|is))\b"
    r"|\b(?:booking|reservation|table|tickets?)\b.*\b(?:complete\w*|made|done|set|ready|held|placed|success)\b"
    r"|\b(?:made|completed|placed|got|secured|have your?)\b.*\b(?:booking|reservation|table|tickets?|seats?)\b"
    r"|\b(?:was able to|will|'ll) (?:book|reserve|get you(?! to\b| there)|pick you|make (?:that|the|your))\b"
    r"|^(?:all |it(?: is|'s) |that(?: is|'s) )?done\b|\b(?:sorted|taken care of|is yours|signed (?:you )?up|enrolled)\b"
    r"|\bi(?: have|'ve)? (?:changed|moved|rescheduled|registered)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Evidence:
    """Everything that a reply may state."""

    database: Database
    domain: Domain
    facts: Facts
    values: dict[str, str]  # the active domain's state
    found: Search
    outcome: Outcome | None  # of the domain's standing booking
    is_draft: bool = False  # the user wants a booking that still needs its question

    @property
    def booked(self) -> dict[str, str]:
        if not self.outcome or self.outcome.status != BookingStatus.CONFIRMED:
            return {}
        return self.outcome.results | ({REFERENCE: self.outcome.reference} if self.outcome.reference else {})

    def fillers(self, of_row: bool) -> dict[str, str]:
        """What placeholders stand for, in a sentence about the row or about the search."""
        columns = self.found.row if of_row and self.found.row else constraints(self.domain, self.values)
        count = {COUNT: str(self.found.matches)} if self.found.matches else {}
        return {**columns, **booking_values(self.domain, self.values), **count, **self.booked}


@dataclass(frozen=True)
class Grounded:
    sentence: Sentence
    is_question: bool
    told: frozenset[str]  # the slots whose values it gives
    needs_name: bool  # it offers to book the row, or states something of it that the user did not say themselves
    denies: bool  # it says that nothing matches
    counts: bool  # it says how many rows match


def ground(template: str, evidence: Evidence) -> list[Grounded]:
    sentences = dict.fromkeys(SENTENCE_END.split(template.strip()))
    kept: list[Grounded] = []
    for grounded in filter(None, (_ground(sentence, evidence) for sentence in sentences)):
        told = {slot for each in kept if not each.is_question for slot in each.told}
        if grounded.is_question or not grounded.told or not grounded.told <= told:
            kept.append(grounded)
    return kept


def _ground(template: str, evidence: Evidence) -> Grounded | None:
    domain, found = evidence.domain, evidence.found
    slots = PLACEHOLDER.findall(template)
    literal = PLACEHOLDER.sub("", template)
    # A placeholder that repeats lists several rows, and only one is on offer. Any figure should be one.
    if not fold(template) or len(set(slots)) < len(slots) or _MADE_UP.search(literal):
        return None
    is_question = template.endswith("?")
    of_row = domain.key in slots or COUNT not in slots or found.matches == 1
    fillers = evidence.fillers(of_row)
    if any(slot not in fillers for slot in slots):
        return None
    if evidence.booked.keys() & slots and evidence.facts.booking != BookingStatus.CONFIRMED:
        return None  # an earlier booking's reference would vouch for whatever stands beside it
    if _is_mislabelled(template, domain) or _STUTTER.search(template) or _is_miscounted(template, evidence):
        return None

    features = features_of(literal, domain)
    if opening := _YES_OR_NO.match(template):
        answers = {slot: answer for slot, answer in evidence.facts.answers.items() if answer in ("yes", "no")}
        if answers:
            # "Yes, it does." answers what was asked.
            polarity = "no" if opening[0].lower().startswith("n") else "yes"
            if set(answers.values()) != {polarity}:
                return None
            features = features or ([] if slots else list(answers))
        elif slots or is_question:
            template = template[opening.end() :]
            template = template[:1].upper() + template[1:]
        else:
            return None
    is_negative = bool(_NEGATIVE.search(literal))
    if is_question and not (features and domain.key in slots):
        features = []
    if any(fillers.get(slot) != ("no" if is_negative else "yes") for slot in features):
        return None
    if is_negative and not is_question and not _denials_hold(template, evidence):
        return None
    denies = found.matches == 0 and is_negative
    if not _claims_hold(literal, is_question, evidence) or (found.matches == 0 and slots and not denies):
        return None
    mentions = evidence.database.mentions(evidence.facts.domain, literal)
    for slot, value in mentions:
        is_choice = is_question and slot != domain.key
        if not is_choice and value != fillers.get(slot) and fold(value) != fold(evidence.facts.domain):
            return None

    offers_booking = bool(_BOOKING_WORD.search(literal)) and evidence.facts.booking is None
    if (offers_booking and not domain.book) or (is_question and not slots and _asks_again(literal, evidence)):
        return None

    told = frozenset((*slots, *features))
    wishes = constraints(domain, evidence.values)
    needs_name = offers_booking or any(slot in domain.columns and fillers[slot] != wishes.get(slot) for slot in told)
    counts = COUNT in told or bool(_ONLY_ONE.search(literal))
    return Grounded(fill(template, fillers, domain), is_question, told, needs_name, denies, counts)


def _is_mislabelled(template: str, domain: Domain) -> bool:
    """As in "The fee of [name] is [postcode]", where the value is the row's and the sentence is false."""
    clauses = _CLAUSE_END.split(template.replace(f"[{domain.key}] is ", "is "))
    labelled = (found for clause in clauses for found in _LABELLED.findall(clause))
    return any(is_label_of_another(label, slot, domain) for label, slot in labelled)


def _is_miscounted(template: str, evidence: Evidence) -> bool:
    """As in "There are 1 available", and in "There are 4 places to go to [name]", where many rows run into one."""
    _, counts, rest = template.partition(f"[{COUNT}]")
    if evidence.found.matches == 1:
        return bool(_SEVERAL.search(template))
    between, names, _ = rest.partition(f"[{evidence.domain.key}]")
    return bool(counts and names) and not (_CLAUSE_END.search(between) or _SINGLES_OUT.search(between))


def _claims_hold(literal: str, is_question: bool, evidence: Evidence) -> bool:
    """Whether what a sentence says of the search and of a booking is so. Code words any refusal."""
    if _NO_MATCH.search(literal) and evidence.found.matches != 0:
        return False
    if _ONLY_ONE.search(literal) and evidence.found.matches != 1:
        return False
    if evidence.domain.capacity and _HAS_ROOM.search(literal):
        return False  # that is known only once a booking is tried
    if _REFUSED.search(literal) and not is_question and evidence.found.matches != 0:
        return False
    if evidence.facts.booking == BookingStatus.CONFIRMED:
        return True
    stated = _CLAUSE_END.split(literal)
    if is_question:
        stated = list(takewhile(lambda clause: not _ASKS.match(clause), stated))
    text = " ".join(stated)
    return not (_BOOKED.search(text) or (_BOOKING_WORD.search(text) and not is_question and not _NOT_YET.search(text)))


def _denials_hold(template: str, evidence: Evidence) -> bool:
    """A "no" must stand in the clause of each yes-or-no slot, and in none that gives a matching row's value."""
    for clause in _CLAUSE_END.split(template):
        literal = PLACEHOLDER.sub("", clause)
        features, is_negative = features_of(literal, evidence.domain), _NEGATIVE.search(literal)
        if features and not is_negative:
            return False
        gives_value = PLACEHOLDER.search(clause) or evidence.database.mentions(evidence.facts.domain, literal)
        if is_negative and gives_value and not features and evidence.found.matches != 0:
            return False
    return True


def _asks_again(question: str, evidence: Evidence) -> bool:
    """Whether it asks for a value that the user has given, or to change a search where there is none.

    After no match, the first is a way to ask for a change.
    """
    if not evidence.values:
        return bool(re.search(r"\bchange\b", question))
    slots = spoken_of(question, evidence.domain) + asked_for(question, evidence.domain)
    return evidence.found.matches != 0 and any(slot in evidence.values for slot in slots)
