"""What the back ends share: batches of like length, and the greedy loop that finished rows leave."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from pptod.decoding.decoder import Request

Item = TypeVar("Item")
Result = TypeVar("Result")


class Rows(Protocol):
    """A back end's caches for one batch of requests, a row each."""

    def advance(self, tokens: Sequence[Sequence[int]]) -> list[list[int]]:
        """Feeds the first `len(tokens)` rows and returns one or more next tokens of each. Later rows are finished."""
        ...

    def move(self, source: int, target: int) -> None:
        """Overwrites one row with another."""
        ...


def greedy(rows: Rows, requests: Sequence[Request]) -> list[list[int]]:
    """The last row takes a finished row's place, so that leaving the batch copies one row and not all."""
    outputs: list[list[int]] = [[] for _ in requests]
    active = list(zip(requests, outputs, strict=True))
    tokens = [request.start for request in requests]
    while active:
        for (request, output), new in zip(active, rows.advance(tokens), strict=True):
            end = new.index(request.stop) + 1 if request.stop in new else len(new)
            output += new[: min(end, request.limit - len(output))]
        for row in reversed(range(len(active))):
            request, output = active[row]
            if len(output) >= request.limit or output[-1] == request.stop:
                last = active.pop()
                if row < len(active):
                    active[row] = last
                    rows.move(len(active), row)
        tokens = [output[-1:] for _, output in active]
    return outputs


def in_batches(
    run: Callable[[list[list[Item]]], Iterable[list[Result]]],
    items: Sequence[Item],
    length: Callable[[Item], int],
    tokens: int,
) -> list[Result]:
    """A result for each item. `run` gets batches of like length: at most `tokens` once padded, or else one item."""
    batches: list[list[int]] = []
    for index in sorted(range(len(items)), key=lambda index: length(items[index])):
        if not batches or (len(batches[-1]) + 1) * length(items[index]) > tokens:
            batches.append([])
        batches[-1].append(index)
    results: dict[int, Result] = {}
    for batch, outputs in zip(batches, run([[items[index] for index in batch] for batch in batches]), strict=True):
        results.update(zip(batch, outputs, strict=True))
    return [results[index] for index in range(len(items))]
