"""Reads the messages that are too plain, or matter too much, to be left to the tracker."""

import re
from dataclasses import replace

from pptod.assistant.session import Attempt, Question, Session
from pptod.assistant.slot_words import features_of, spoken_of
from pptod.dialogue import DONTCARE, Move, Update, fold
from pptod.prompting import plain
from pptod.schema import Schema


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[a-z0-9]+", text.replace("'", "")))


_ASSENT = _words(
    "yes yeah yep yup aye sure ok okay alright right correct exactly absolutely definitely certainly confirm confirmed "
    "agreed ahead proceed perfect great good fine lovely brilliant excellent wonderful do spot go"
)
_REFUSAL = _words("no nope nah not dont never stop")
_COURTESY = _words(
    "please thanks thank you very much so a lot cheers that thats this it its is all everything looks sounds seems "
    "works to me for us on and then lets would be of indeed now just i want the one details are bye"
)
# People often leave the question mark out.
_QUESTION = re.compile(r"\?|\b(?:is|are|would) (?:it|that|this|the|you|everything|all the)\b|\bdo (?:i|you)\b")
_VERBS = {"book": _words("book reserve"), "cancel": _words("cancel")}
_WHOLE_MESSAGES = {
    move: re.compile(rf"(?:(?:ok|okay|yes|great|please)\W+)*(?:{phrase})(?:\W+(?:please|then))?\W*")
    for move, phrase in {
        Move.ANOTHER: r"(?:is there |do you have |show me )?(?:another|a different)(?: one)?",
        Move.BOOK: r"(?:book|reserve) (?:it|that|this)(?: one)?",
        Move.RESTART: r"(?:let's )?start (?:over|again)|restart",
        Move.BYE: r"(?:good ?)?bye",
    }.items()
}
_NEGATION = r"(?:\bnot|n't|\bdont|\bno need|\bnever)\b(?: (?:to|need|want|wish|like|you|be|ready|looking|make|a|it))* "
_ABOUT_THE_ROW = re.compile(r"(?:^|(?<=[.,?!] )|(?<=\band ))(?:does|is|has) (?:it|that|this)\b[^.?!]{0,80}")
_ANY = re.compile(
    r"\bany ((?:\w+ ){1,4})(?:is|would be|will) (?:fine|ok|okay|good|do)\b|((?:\b\w+ ){1,3})(?:doesn't|does not) matter"
)
_CANCEL = re.compile(r"\bcancel\b")
_NOT_CANCEL = re.compile(_NEGATION + "cancel")
_NOT_BOOK = re.compile(_NEGATION + "(?:book|reserv)")


def reread(update: Update, session: Session, asked: Question | None, schema: Schema) -> Update:
    """The tracker's update, overruled where the last message is a bare answer, a cancellation or a stock phrase."""
    message = session.history[-1]
    text, moves = plain(message).lower(), update.moves or ()
    if asked and is_plain_yes(message, asked) and Move.NO not in moves:
        return Update(asked.booking.domain, moves=(Move.YES,))
    if asked and _words(text) & _REFUSAL and _words(text) <= _REFUSAL | _COURTESY | _ASSENT | _VERBS[asked.action]:
        return Update(asked.booking.domain, moves=(Move.NO,))
    if _NOT_CANCEL.search(text):
        return replace(update, moves=tuple(move for move in moves if move != Move.CANCEL))
    if Move.CANCEL in moves or _CANCEL.search(text):
        if asked and asked.action == "book":
            return Update(asked.booking.domain, moves=(Move.CANCEL,))
        if meant := booking_meant(session, schema):
            return Update(meant.booking.domain, moves=(Move.CANCEL,))
        return replace(update, moves=(Move.CANCEL,))
    for move, pattern in _WHOLE_MESSAGES.items():
        if pattern.fullmatch(text):
            return Update("" if move == Move.RESTART else session.topic, moves=(move,))
    return _with_plain_wishes(update, text, session, schema) if update.domain else update


def _with_plain_wishes(update: Update, text: str, session: Session, schema: Schema) -> Update:
    """Adds "does it have parking?" and "any area is fine", which corpora label too seldom for a tracker to learn."""
    name, domain = update.domain, schema.domains[update.domain]
    changes = dict(update.changes.get(name, {}))
    asked = list(update.asked or ())
    thread = session.thread(name)
    if thread.offer or thread.mentioned or domain.key in session.state.get(name, {}):
        for question in _ABOUT_THE_ROW.findall(text):
            for slot in features_of(question, domain):
                asked.append(slot)
                changes.pop(slot, None)  # a question about the row is no constraint
    for wish in _ANY.findall(text):
        changes |= {slot: DONTCARE for slot in spoken_of("".join(wish), domain) if slot in domain.search}
    read = replace(update, changes={**update.changes, name: changes}, asked=tuple(dict.fromkeys(asked)))
    if (changes, read.asked) == (update.changes.get(name, {}), update.asked):
        return update
    return replace(read, moves=tuple(move for move in update.moves or () if move != Move.OFF_TOPIC))


def is_plain_yes(message: str, asked: Question) -> bool:
    """Every word is one of assent or courtesy. Any other might be a condition or a change that the tracker missed."""
    text = plain(message).lower().replace("of course", "yes")
    agreeing = _ASSENT | _VERBS[asked.action]
    return not _QUESTION.search(text) and bool(_words(text) & agreeing) and _words(text) <= agreeing | _COURTESY


def forbids_booking(message: str) -> bool:
    return bool(_NOT_BOOK.search(plain(message).lower()))


def booking_meant(session: Session, schema: Schema) -> Attempt | None:
    """The standing booking whose row, or else whose domain, the last message names; or else the latest."""
    said = fold(session.history[-1])

    def is_named(attempt: Attempt) -> tuple[bool, bool]:
        name, row = attempt.booking.domain, attempt.booking.row
        return bool(row and fold(row[schema.domains[name].key or ""]) in said), fold(name) in said

    return max(reversed(session.standing()), key=is_named, default=None)
