"""Whether a message is an unqualified yes or no. Only code decides that, since a yes books."""

import re

from pptod.assistant.session import Question
from pptod.dialogue import words
from pptod.prompting import plain


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[a-z0-9]+", text.replace("'", "")))


# Phrases whose words would mean something else alone: "for one" and "just me" give a number of people.
_IDIOMS = {
    r"\b(?:y|ya|yeh|yea+h?|ye+s+|yep|yup|aye)\b|:(?:thumbsup|\+1):": "yes",
    r"\b(?:of course|why not|no (?:problem|worries)|go (?:for it|on|ahead)|let'?s go|spot on|okay|okey|k)\b": "ok",
    r"\b(?:'d|id|would) (?:like|love) (?:that|to)\b": " ok",
    r"\b(?:never ?mind|forget (?:about )?it|maybe later|not yet|nope|nah)\b": "no",
    r"\bgood ?bye\b": "bye",
    r"\b(thanks|thank you|so much|very much) for (?:all )?(?:the|your) help\b": r"\1",
    r"\bright now\b": "now",
    r"\b(?:that|this) one\b": "it",
    r"\b(book|reserve) (?:me|us)\b": r"\1",
    r"\b(?:(?:a|the) (?:table|room)|the (?:tickets|seats|places))\b": "it",
    r"\b(works?|good|fine|great|ok|right|it|that) (?:for|to|by|with) (?:me|us)\b": r"\1",
}
_ASSENT = _words(
    "yes sure ok alright right correct exactly absolutely definitely certainly confirm confirmed agree agreed proceed "
    "do"
)
_PRAISE = _words("perfect great good fine lovely brilliant excellent wonderful awesome work works")
_REFUSAL = _words("no not dont never stop")
_COURTESY = _words(
    "please thanks thank thx you very much so a lot cheers that thats this it its is all everything looks sounds seems "
    "to and then lets would will can be indeed now i want the my details are bye booking reservation appointment"
)
# People often leave the question mark out.
_QUESTION = re.compile(
    r"\?|\b(?:is|are|would|will) (?:it|that|this|the|my|you|everything|all the)\b|\bdo (?:i|you)\b|\bcan i\b"
)
_VERBS = {"book": _words("book reserve make"), "change": _words("change move book make"), "cancel": _words("cancel")}
_A_NEW_ONE = re.compile(r"\ban? (?:booking|reservation|appointment|table|room)\b", re.IGNORECASE)
_RETRY = _words("try again retry")


def _read(message: str) -> str:
    text = plain(message).lower()
    for idiom, word in _IDIOMS.items():
        text = re.sub(idiom, word, text)
    return text


def is_plain_yes(message: str, asked: Question | None = None) -> bool:
    """Every word is one of assent or courtesy. Any other might be a condition or a change that the tracker missed.

    With no question, the message answers an offer to book.
    """
    text, action = _read(message), asked.action if asked else "book"
    if action != "book" and _A_NEW_ONE.search(message):
        return False
    if asked:
        text = re.sub(rf"\bthe {re.escape(words(asked.booking.domain))}\b", "it", text)
    said, verbs = _words(text), _VERBS[action] | (_RETRY if asked and asked.is_retry else frozenset())
    # "It's fine" may turn a cancellation down, and "ok, bye" may only leave.
    enough = verbs | ({"yes"} if "bye" in said else _ASSENT if action == "cancel" else _ASSENT | _PRAISE)
    enough -= {"change", "move"}  # "change my booking" may ask for yet another change
    return not _QUESTION.search(text) and bool(said & enough) and said <= verbs | _ASSENT | _PRAISE | _COURTESY


def is_plain_no(message: str, asked: Question) -> bool:
    said = _words(_read(message))
    return bool(said & _REFUSAL) and said <= _REFUSAL | _ASSENT | _PRAISE | _COURTESY | _VERBS[asked.action]


def opens_with_yes(message: str) -> bool:
    return bool(re.match(r"\W*yes\b", _read(message)))
