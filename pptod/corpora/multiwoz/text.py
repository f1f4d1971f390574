"""Makes tokenised text read as people type."""

import re

_STRAY_SPACE = re.compile(
    r"""[ ](?: (?= [.,?!:;)%]+(?![\d.]) | (?:n['’]?t|['’](?:s|m|d|re|ll|ve))\b )
             | (?<=[($£][ ])
             | (?=not\b)(?<=\b[Cc]an[ ]) | (?=na\b)(?<=\bgon[ ]) | (?=ta\b)(?<=\bgot[ ])
             | (?=(?:m|d|ve)\b)(?<=\b[Ii][ ]) )""",
    re.VERBOSE,
)
# A dash between clauses keeps its spaces; these are the ones that tokenising put inside a word or a range.
_HYPHEN = re.compile(
    r"(?<=\d) - (?=\d)| - (?=(?:priced?|range|star|type|bye|milton|sport|fi|in|up)\b)|(?<=\bmid) - ", re.IGNORECASE
)
_RUN_ON = re.compile(r"[.?!](?=[A-Z][a-z])(?<=[a-z]{2}.)")


def detokenise(text: str) -> str:
    """Text that was never tokenised loses only its surplus spaces."""
    text = _STRAY_SPACE.sub("", " ".join(text.split()))
    return _RUN_ON.sub(r"\g<0> ", _HYPHEN.sub("-", text) if " - " in text else text)
