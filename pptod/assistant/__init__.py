"""One turn: understand, match values, look up, book, word the reply and fill it from the database."""

from pptod.assistant.model import DialogueModel
from pptod.assistant.session import Session, check_message
from pptod.assistant.turn import Assistant, Result, load_assistant

__all__ = ["Assistant", "DialogueModel", "Result", "Session", "check_message", "load_assistant"]
