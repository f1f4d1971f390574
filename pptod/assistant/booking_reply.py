"""The reply of a turn in which the desk asked, tried or dropped something."""

from pptod.assistant import wording
from pptod.assistant.desk import Action
from pptod.assistant.grounding import Evidence
from pptod.assistant.reply import Reply, answers, owed_slots
from pptod.assistant.session import Attempt, Question, Session
from pptod.assistant.wording import say
from pptod.dialogue import BookingStatus
from pptod.schema import Domain, Schema


def booking_reply(action: Action, evidence: Evidence, session: Session) -> Reply | None:
    """A model words only a confirmed booking, and only where the schema asks for no confirmation."""
    schema, domain = evidence.database.schema, evidence.domain
    if action.tried:
        return _outcome(action.tried, schema.domains[action.tried.booking.domain], session)
    if action.question:
        question = _question(action.question, schema, session)
        told = answers(evidence, owed_slots(evidence))
        if told and evidence.found.row and not evidence.facts.named:
            told.insert(0, wording.fill(wording.offer(domain), evidence.found.row))
        told += _changed_cells(action, evidence)
        is_repeated = not told and action.unanswered == action.question
        return Reply([*([say(domain, "yes_or_no")] if is_repeated else told), *question], "confirm", is_repeated)
    # A user who backs out of one booking may think that the last is gone.
    reminders = [wording.reminder(each.booking, each.outcome, domain) for each in session.standing(session.topic)[-1:]]
    if action.is_unchanged:
        return Reply([*reminders, say(domain, "what_to_change")], "reqmore")
    if action.dropped == "book":
        return Reply([say(domain, "nothing_more" if reminders else "not_booked"), *reminders], "reqmore")
    if action.dropped == "change":
        return Reply([say(domain, "not_changed"), *reminders], "reqmore")
    if action.dropped == "cancel":
        return Reply([say(domain, "not_cancelled" if session.standing() else "nothing_to_cancel")], "reqmore")
    return None


def _changed_cells(action: Action, evidence: Evidence) -> list[wording.Sentence]:
    """Why a question that reads the same is asked again."""
    domain, old = evidence.domain, action.unanswered and action.unanswered.booking.row
    new = action.question and action.question.booking.row
    if not old or not new or old == new or old.get(domain.key or "") != new[domain.key or ""]:
        return []
    changed = [slot for slot in domain.columns if old.get(slot) != new.get(slot)]
    return [say(domain, "row_changed"), *answers(evidence, changed)]


def _question(question: Question, schema: Schema, session: Session) -> list[wording.Sentence]:
    booking, domain = question.booking, schema.domains[question.booking.domain]
    others = [each for each in session.standing(booking.domain) if each.booking.id != booking.id]
    if question.action == "cancel" or not others:
        return [wording.ask_to_agree(question, domain)]
    if replaced := [each for each in others if each.booking.id in booking.replaces]:
        return [wording.ask_to_agree(question, domain, replaced[-1].booking)]
    last = others[-1]
    return [wording.reminder(last.booking, last.outcome, domain), wording.ask_to_agree(question, domain, last.booking)]


def _outcome(tried: Attempt, domain: Domain, session: Session) -> Reply | None:
    booking, outcome = tried.booking, tried.outcome
    if tried.action == "cancel" and outcome.status != BookingStatus.CANCELLED:
        key = "cancel_refused" if outcome.status == BookingStatus.FAILED else "cancel_unknown"
        return Reply([wording.about(booking, domain, key)], "nobook")
    is_confirmed = outcome.status == BookingStatus.CONFIRMED
    was_asked = domain.confirm or (booking.replaces and not domain.keep_booked)
    if is_confirmed and not was_asked and not wording.is_reworded(domain, "booked"):
        return None
    kept = [each for each in session.standing() if each.booking.id in booking.replaces]
    reminders = [wording.reminder(each.booking, each.outcome, domain) for each in kept[-1:]]
    before = reminders if outcome.status == BookingStatus.FAILED else []
    return Reply([*before, wording.outcome_of(booking, outcome, domain)], "book" if is_confirmed else "nobook")
