"""Every sentence that code writes. A domain's `responses` may reword each of them."""

from collections.abc import Collection
from dataclasses import dataclass

from pptod.dialogue import PLACEHOLDER

BOOKING = "booking"  # the row and every value of a booking; where it may stand, so may each of them alone


@dataclass(frozen=True)
class Response:
    text: str
    needs: tuple[str, ...] = ()  # the placeholders without which it would mislead
    may_use: tuple[str, ...] = ()  # besides those of `text`

    @property
    def placeholders(self) -> tuple[str, ...]:
        return (*PLACEHOLDER.findall(self.text), *self.may_use)


RESPONSES = {
    # The conversation.
    "abilities": Response("I can help with [topics]. What are you looking for?"),
    "off_topic": Response("I'm sorry, I cannot help with that. [abilities]"),
    "unclear": Response("I can only search for one choice at a time. Which one would you like?"),
    "which": Response("Which [label] would you like? Please give just one."),
    "unsure": Response("I'm sorry, I did not catch that. Which [label] would you like?"),
    "handoff": Response("I'm sorry that I cannot help further. A member of staff will need to take this over."),
    "restarted": Response("All right, let's start over. What are you looking for?"),
    "anything_else": Response("What else can I do for you?"),
    "goodbye": Response("You're welcome. Goodbye!"),
    # Searches and questions about a row.
    "searched": Response("I looked for [search]."),
    "found": Response("I found [count] matches."),
    "offer": Response("I have [row].", ("row",)),
    "one_of_them": Response("One is [row].", ("row",)),
    "no_match": Response("I'm sorry, I found nothing that matches."),
    "no_other": Response("I'm sorry, there is no other match."),
    "try_again": Response("Would you like to try something else?"),
    "answer": Response("The [label] is [value].", ("value",)),
    "answer_yes": Response("Yes, it [feature].", may_use=("label",)),
    "answer_no": Response("No, it [feature].", may_use=("label",)),
    "answer_unknown": Response("I'm sorry, I have no information on the [label]."),
    "no_answer": Response("I'm sorry, I cannot answer that."),
    # Values.
    "request": Response("What is the [label]?"),
    "past": Response("I'm sorry, [value] is in the past.", may_use=("label",)),
    "between": Response("I'm sorry, the [label] must be between [min] and [max].", may_use=("value",)),
    "at_least": Response("I'm sorry, the [label] must be at least [min].", may_use=("value",)),
    "at_most": Response("I'm sorry, the [label] can be at most [max].", may_use=("value",)),
    "not_before": Response("I'm sorry, the [label] cannot be before [min].", may_use=("value",)),
    "not_after": Response("I'm sorry, the [label] cannot be after [max].", may_use=("value",)),
    # Bookings.
    "invite": Response("Would you like to book it?"),
    "confirm": Response("Shall I book [booking]?", (BOOKING,)),
    "confirm_another": Response("Shall I book [booking] as well?", (BOOKING,)),
    "confirm_change": Response("Shall I change your booking of [earlier] to [booking]?", (BOOKING,)),
    "confirm_cancel": Response("Shall I cancel the booking of [booking]?", (BOOKING,)),
    "yes_or_no": Response("Please answer yes or no, or say what should be different."),
    "row_changed": Response("The details are different now."),
    "booked": Response("Booked: [booking].", may_use=("reference",)),
    "changed": Response("Changed to: [booking].", may_use=("reference",)),
    "cancelled": Response("Cancelled: [booking]."),
    "reference": Response("Your reference is [reference].", ("reference",)),
    "new_reference": Response("Your new reference is [reference].", ("reference",)),
    "refused": Response("I'm sorry, the request for [booking] was refused."),
    "full": Response("I'm sorry, there is no place left for [booking]."),
    "too_few": Response("I'm sorry, there is only room for [left] for [booking]."),
    "gone": Response("I'm sorry, your booking has been changed or cancelled meanwhile, so I have changed nothing."),
    "change_value": Response("Would you like a different [label]?"),
    "what_to_change": Response("What would you like to change?"),
    "unknown": Response(
        "I do not know yet whether the request for [booking] went through. Shall I try again?", (BOOKING,)
    ),
    "cancel_refused": Response("I'm sorry, I could not cancel the booking of [booking]."),
    "cancel_unknown": Response("I do not know yet whether [booking] was cancelled. Shall I try again?", (BOOKING,)),
    "stands": Response("Your earlier booking of [booking] stands."),
    "may_stand": Response("Your earlier booking of [booking] may have gone through."),
    "was_cancelled": Response("Your earlier booking of [booking] has been cancelled."),
    "not_yet": Response("I have not booked it yet."),
    "left_unbooked": Response("I have not made that [label] booking yet."),
    "not_booked": Response("All right, I have not booked it. What would you like to change?"),
    "nothing_more": Response("All right, I will book nothing more."),
    "not_changed": Response("All right, I will not change it."),
    "not_cancelled": Response("All right, I will not cancel it."),
    "nothing_to_cancel": Response(
        "There is no booking to cancel in this conversation. For an earlier one, please ask our staff."
    ),
    "no_booking": Response("There is no booking in this conversation. For an earlier one, please ask our staff."),
}
_BY_SLOT = ("request", "answer", "answer_yes", "answer_no", "answer_unknown")  # `request.people` is for one slot


def check_response(key: str, text: str, slots: Collection[str], booked: Collection[str]) -> None:
    """Raises ValueError for a wording that could not be filled. `booked` are the slots that spell out a booking."""
    kind, _, slot = key.partition(".")
    if kind not in RESPONSES or (slot and kind not in _BY_SLOT):
        raise ValueError(f"`responses` has no sentence {key!r}. Use one of: {', '.join(RESPONSES)}")
    if slot and slot not in slots:
        raise ValueError(f"the response {key!r} names no slot. Use one of: {', '.join(slots)}")
    if not text.strip():
        raise ValueError(f"the response {key!r} is empty. Word it or remove it")
    response, used = RESPONSES[kind], set(PLACEHOLDER.findall(text))
    allowed = dict.fromkeys((*response.placeholders, *(slots if BOOKING in response.placeholders else ())))
    if used - allowed.keys() or set(PLACEHOLDER.sub("", text)) & set("[]{}"):
        known = " ".join(f"[{name}]" for name in allowed) or "none"
        raise ValueError(f"the response {key!r} has brackets that are no placeholder. Its placeholders: {known}")
    if booked and used >= set(booked):
        used.add(BOOKING)
    if missing := [name for name in response.needs if name not in used]:
        raise ValueError(f"the response {key!r} must hold [{missing[0]}], as in: {response.text.rstrip('.')}")
