"""Conversations as the JSON Lines that `pptod finetune` reads."""

import json
from collections.abc import AsyncIterator, Sequence
from typing import Any

from pptod.dialogue import BookingStatus
from pptod.serving.records import Turn
from pptod.serving.store import ConversationStore

_IDS_AT_ONCE = 200


def as_line(turns: Sequence[Turn]) -> str:
    """Only what staff have corrected or approved is a label. The id is left out, as it opens the conversation."""
    messages: list[dict[str, Any]] = []
    is_previous_known = True
    for turn in turns:
        user: dict[str, Any] = {"role": "user", "content": turn.text}
        if turn.correction is not None:
            user["state"] = turn.correction
            if not is_previous_known:  # a tracker learns a change, so it needs the state that this started from
                user["previous_state"] = turn.previous_state
        has_booked = turn.booking and turn.booking.status == BookingStatus.CONFIRMED  # its values then leave the state
        is_previous_known = turn.correction is not None and not has_booked
        messages += [user, {"role": "assistant", "content": turn.response, "weight": 0}]
    return json.dumps({"messages": messages}, ensure_ascii=False) + "\n"


async def all_lines(store: ConversationStore, only_corrected: bool) -> AsyncIterator[str]:
    ids = [""]
    while ids := await store.ids_after(ids[-1], _IDS_AT_ONCE):
        for id in ids:
            turns = await store.turns(id)
            if any(turn.correction is not None or not only_corrected for turn in turns):
                yield as_line(turns)
