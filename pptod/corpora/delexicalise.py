"""Turns a reply into a template, in which placeholders stand for its facts."""

from collections.abc import Iterable

Span = tuple[int, int, str]
"""The character offsets of a value's start and end, and its slot."""

_PARENTHESES = str.maketrans("[]", "()")


def replace_spans(text: str, spans: Iterable[Span]) -> str:
    """`text` with `[slot]` for each span, and parentheses for its own brackets.

    Of spans that overlap, the one that starts first wins, then the longer, then the one listed first.
    A span that is empty or lies outside the text is ignored.
    """
    text = text.translate(_PARENTHESES)
    pieces: list[str] = []
    done = 0
    for start, end, slot in sorted(spans, key=lambda span: (span[0], -span[1])):
        if done <= start < end <= len(text):
            pieces += text[done:start], f"[{slot}]"
            done = end
    return "".join(pieces) + text[done:]
