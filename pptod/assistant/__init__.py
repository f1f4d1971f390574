"""One turn: understand, match values, look up, book, word the reply and fill it from the database."""

from pptod.assistant.model import DialogueModel
from pptod.assistant.session import Session
from pptod.assistant.turn import MOST_CHARACTERS, Assistant, Result, load_assistant

__all__ = ["MOST_CHARACTERS", "Assistant", "DialogueModel", "Result", "Session", "load_assistant"]
