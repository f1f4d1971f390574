"""Reads the messages that are too plain, or matter too much, to be left to the tracker."""

import re
from dataclasses import replace

from rapidfuzz.distance import OSA

from pptod.assistant.assent import is_plain_no, is_plain_yes, opens_with_yes
from pptod.assistant.indifference import with_indifference
from pptod.assistant.session import Attempt, Question, Session
from pptod.assistant.slot_words import features_of
from pptod.dialogue import REFERENCE, Move, Update, fold, words
from pptod.prompting import plain
from pptod.schema import Schema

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
_TELL_MORE = re.compile(r"\b(?:tell me (?:more|about)|more (?:info\w*|details)|(?:info\w*|details) (?:on|about))\b")
_ANOTHER = re.compile(
    r"n't\b|\b(?:\w*other\w*|else\w*|differ\w*|next|alternat\w*|instead|besides|options?|choices?|suggest\w*"
    r"|recommend\w*|no|nope|nah|not|dont|skip|pass|already|done|better|again|second"
    r"|(?:any|show me|some|got|have|see|there) more|more (?:like|please))\b|^more\W*$"
)
_IN_ADVANCE = re.compile(r"\bthank(?:s| you) in advance\b")
_MOST_TOLD = 4  # of a row's values, for "tell me more"
_A_BOOKING = r"(?:booking|reservation|appointment|order)"
_UNDO = (
    rf"(?:(?:undo|drop|scrap|delete|remove|call off) (?:my|our|the|that|this) {_A_BOOKING}"
    rf"|call (?:it|that|(?:my|our|the) {_A_BOOKING}) off)(?=$|[.,!?]| please)"
)
_CANCEL = re.compile(rf"\b(?:cancel\b|{_UNDO})")
_NOT_CANCEL = re.compile(rf"{_NEGATION}(?:cancel|{_UNDO})")
_NOT_BOOK = re.compile(_NEGATION + "(?:book|reserv)")
_NOT_CHANGE = re.compile(_NEGATION + "(?:change|move|reschedule)")
_PERSON = re.compile(
    r"\b(?:(?:speak|talk|chat) (?:to|with)|(?:put|transfer|connect|pass) me (?:through |on |over )?(?:to|with)) "
    r"(?:an? |the |your )?(?:real |live |actual )?(?:human|person|agent|operator|representative|manager|staff"
    r"|member of staff|someone|somebody)\b(?! (?:at|there|from)\b)"
    r"|^(?:an? )?(?:real )?(?:human|agent|operator)\W*(?:please\W*)?$"
)
_CHANGE = re.compile(r"\b(?:change|move|switch|swap|update|amend|push|make (?:it|that)|instead)\b")
_CHANGE_IT = re.compile(
    rf"\b(?:reschedule|(?:change|move|update|amend|modify) (?:it|that|(?:my|the|our) {_A_BOOKING}))\b"
)
_EARLIER = re.compile(
    r"\breplace\b|\b(?:change|move|update|amend|instead of) "
    r"(?:my|the|our) (?:first|earlier|existing|previous|original|old)\b"
)
_AS_WELL = re.compile(r"\b(?:also|as well|again)\b|\btoo\W*$")
_CHANGE_MINE = re.compile(rf"\b(?:change|move|reschedule|update|amend|modify) (?:my|our) {_A_BOOKING}")
_IS_IT_BOOKED = re.compile(
    rf"(?:(?:so|and|ok|sorry)\W+)*(?:is|was|has|did|have|am|are) (?:it|that|i|we|you|(?:my|the|our) {_A_BOOKING})"
    r"(?: been| now| all)? (?:booked|book it|reserved|confirmed|go through|gone through)(?: it| in| now| yet| then)*\W*"
)
_INVITATION = re.compile(
    r"(?:^|[.?!] )(?:would you like|do you want|shall i|should i)(?: me)?(?: to)? (?:book|reserve)"
    r"(?:(?! or )[^.?!])*\?$"
)


def reread(update: Update, session: Session, asked: Question | None, schema: Schema) -> Update:
    """The tracker's update, overruled where the last message is a bare answer, a cancellation or a stock phrase."""
    message = session.history[-1]
    text, moves = plain(message).lower(), update.moves or ()
    if _PERSON.search(text):
        return Update(session.topic, moves=(Move.HUMAN,))
    if asked and (answer := _answer(update, message, asked)):
        return answer
    if not asked and _takes_up_offer(session, schema):
        return Update(session.topic, update.changes, moves=(Move.BOOK,))
    if asks_if_booked(message):
        meant = None if session.thread(session.topic).wanted else booking_meant(session, schema)
        return Update(meant.booking.domain, asked=(REFERENCE,)) if meant else Update(session.topic)
    if _NOT_CHANGE.search(text) and session.thread(session.topic).changing and not any(update.changes.values()):
        return Update(session.topic, moves=(Move.NO,))
    if _NOT_CANCEL.search(text):
        return replace(update, moves=tuple(move for move in moves if move != Move.CANCEL))
    if Move.CANCEL in moves or _CANCEL.search(text):
        if asked and asked.action == "book":
            return Update(asked.booking.domain, moves=(Move.CANCEL,))
        if meant := booking_meant(session, schema):
            return Update(meant.booking.domain, moves=(Move.CANCEL,))
        return replace(update, moves=(Move.CANCEL,))
    if _CHANGE_IT.search(text) and not any(update.changes.values()) and (meant := booking_meant(session, schema)):
        return Update(meant.booking.domain, asked=update.asked)
    for move, pattern in _WHOLE_MESSAGES.items():
        if pattern.fullmatch(text):
            return Update("" if move == Move.RESTART else session.topic, moves=(move,))
    if _IN_ADVANCE.search(text):  # the help is still to come
        moves = tuple(move for move in moves if move not in (Move.THANKS, Move.BYE))
        update = replace(update, moves=moves)
    # A small tracker takes many a message that it cannot read for a wish to see another row.
    if Move.ANOTHER in moves and not _may_ask_for_another(text):
        update = replace(update, moves=tuple(move for move in moves if move != Move.ANOTHER))
        if not (any(update.changes.values()) or update.asked or update.moves):
            update = replace(update, moves=(Move.OFF_TOPIC,))
    if not update.domain and session.thread(session.topic).wanted and Move.RESTART not in moves:
        update = replace(update, domain=session.topic)  # else the booking would be left half made
    return _with_plain_wishes(update, text, session, schema) if update.domain else update


def _may_ask_for_another(text: str) -> bool:
    cues, long_words = ("another", "different", "alternative", "options"), re.findall(r"[a-z]{6,}", text)
    return bool(_ANOTHER.search(text)) or any(OSA.distance(word, cue) == 1 for word in long_words for cue in cues)


def _answer(update: Update, message: str, asked: Question) -> Update | None:
    """The update, if the message answers the open question."""
    name, text, moves = asked.booking.domain, plain(message).lower(), update.moves or ()
    if is_plain_yes(message, asked) and (Move.NO not in moves or opens_with_yes(message)):
        return Update(name, moves=(Move.YES,))
    keeps_it = asked.action == "cancel" and (_NOT_CANCEL.search(text) or re.search(r"\b(?:keep|leave) it\b", text))
    if keeps_it or is_plain_no(message, asked):
        return Update(name, moves=(Move.NO,))
    if asked.action != "cancel" and (means_earlier(message) or wants_both(message, name)):
        return Update(name, update.changes, moves=(Move.BOOK,))
    # Who says "yes, and ..." takes it for done, so the question must come again before anything else.
    is_elsewhere = update.domain != name or Move.OFF_TOPIC in moves
    if is_elsewhere and (opens_with_yes(message) or Move.YES in moves) and not _CANCEL.search(text):
        return Update(name, {} if Move.OFF_TOPIC in moves else update.changes, moves=(Move.YES,))
    return None


def _takes_up_offer(session: Session, schema: Schema) -> bool:
    """Whether the message is a yes to "Would you like to book it?"."""
    domain, [*before, message] = schema.domains.get(session.topic), session.history
    is_offered = domain and domain.book and before and _INVITATION.search(before[-1].lower())
    return bool(is_offered) and is_plain_yes(message)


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
        values = session.state.get(name, {})
        is_all_known = all(fold(value or "") == fold(values.get(slot, "")) for slot, value in changes.items())
        if (
            _TELL_MORE.search(text)
            and is_all_known
            and not asked
            and set(update.moves or ()) <= {Move.YES, Move.OFF_TOPIC}
        ):
            asked = [slot for slot in domain.columns if slot != domain.key and slot not in values][:_MOST_TOLD]
    changes = with_indifference(changes, text, domain)
    read = replace(update, changes={**update.changes, name: changes}, asked=tuple(dict.fromkeys(asked)))
    if (changes, read.asked) == (update.changes.get(name, {}), update.asked):
        return update
    return replace(read, moves=tuple(move for move in update.moves or () if move != Move.OFF_TOPIC))


def asks_if_booked(message: str) -> bool:
    return bool(_IS_IT_BOOKED.fullmatch(plain(message).lower()))


def changes_own_booking(message: str) -> bool:
    return bool(_CHANGE_MINE.search(plain(message).lower()))


def forbids_booking(message: str) -> bool:
    return bool(_NOT_BOOK.search(plain(message).lower()))


def speaks_of_change(message: str, with_values: bool) -> bool:
    text = plain(message).lower()
    return bool(_CHANGE_IT.search(text) or (with_values and _CHANGE.search(text))) and not _NOT_CHANGE.search(text)


def means_earlier(message: str) -> bool:
    """Whether a message names the booking that stands, and not the one being put together."""
    text = plain(message).lower()
    return bool(_EARLIER.search(text)) and not _NOT_CHANGE.search(text)


def wants_both(message: str, domain: str, is_booking: bool = False) -> bool:
    """Whether a message asks for a booking besides the one that stands."""
    text, noun = plain(message).lower(), rf"(?:{_A_BOOKING}|table|room|{re.escape(words(domain))})"
    if re.search(
        rf"\bkeep (?:both|(?:my|the) (?:first|earlier|other))\b|\b(?:separate|additional) (?:one|{noun})\b", text
    ):
        return True
    further = rf"\b(?:another|a second|a new|an extra|one more) {noun}\b|\b(?:book (?:me )?another|a second one)\b"
    return not _CHANGE.search(text) and bool(re.search(further, text) or (is_booking and _AS_WELL.search(text)))


def booking_meant(session: Session, schema: Schema, domain: str | None = None) -> Attempt | None:
    """The standing booking whose row, or else whose domain, the last message names; or else the latest."""
    said = fold(session.history[-1])

    def is_named(attempt: Attempt) -> tuple[bool, bool]:
        name, row = attempt.booking.domain, attempt.booking.row
        return bool(row and fold(row[schema.domains[name].key or ""]) in said), fold(name) in said

    standing = session.standing(domain)
    replaced = {id for each in standing for id in each.booking.replaces}
    return max((each for each in reversed(standing) if each.booking.id not in replaced), key=is_named, default=None)
