"""Makes tokenised text read as people type."""

import re

_STRAY_SPACE = re.compile(
    r""" [ ](?= [.,?!:;)%]+(?!\d) | (?:n't|['’](?:s|m|d|re|ll|ve))\b | n’t\b )
       | (?<=[($£])[ ]
       | (?<=\b[Cc]an)[ ](?=not\b) | (?<=\bgon)[ ](?=na\b) | (?<=\bgot)[ ](?=ta\b)
       | (?<=\b[Ii])[ ](?=(?:m|d|ve)\b) | (?<=\w)[ ](?=nt\b)""",
    re.VERBOSE,
)
# A dash between clauses keeps its spaces; these are the ones that tokenising put inside a word or a range.
_HYPHEN = re.compile(
    r"(?<=\d) - (?=\d)| - (?=(?:priced?|range|star|type|bye|milton|sport|fi|in|up)\b)|(?<=\bmid) - ", re.IGNORECASE
)
_RUN_ON = re.compile(r"(?<=[a-z]{2}[.?!])(?=[A-Z][a-z])")


def detokenise(text: str) -> str:
    """Text that was never tokenised loses only its surplus spaces."""
    text = _STRAY_SPACE.sub("", " ".join(text.split()))
    return _RUN_ON.sub(" ", _HYPHEN.sub("-", text) if " - " in text else text)
