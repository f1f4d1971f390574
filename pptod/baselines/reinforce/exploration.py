"""Tries the tracker's next likeliest outputs at turns that cost reward, and keeps those that cost less."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from pptod.assistant import Assistant
from pptod.baselines.reinforce.slips import Moment, Slip
from pptod.decoding import Decoder, Memory, Request
from pptod.decoding.batching import in_batches
from pptod.decoding.labels import shared_length
from pptod.dialogue import Task, Update
from pptod.files import Strict
from pptod.prompting import Context, Prompt
from pptod.training.dataset import UNSCORED, Row, pack
from pptod.training.examples import Example

_LEAST_GAIN = 0.5  # half a turn's reward; less is the critic's noise
_LEAST_PROBABILITY = 1e-4  # of a token that is tried, which keeps each update near the model
_WAVE = 3  # tries at one turn before the best so far is taken as the new start
_RUNNERS_UP = 4  # tokens considered at each place
_TURNS = 32  # explored together; their encodings take some 2 MB each
_SCORING_TOKENS = 1024

Tokens = tuple[int, ...]


class Lesson(Strict):
    row: Row
    gain: float  # in expected reward, over the output that was played


@dataclass
class _Search:
    moment: Moment
    context: Context
    prompt: Prompt
    played: Tokens
    played_cost: float
    best: Tokens
    cost: float
    memory: Memory = None
    forks: list[Tokens] | None = None  # beginnings that leave `best` at their last token, the likeliest first
    tried: set[Tokens] = field(default_factory=set)


class Explorer:
    """`decoder` and `t5` have the same weights. The model may write `vocabulary`, and the tokens of its input."""

    def __init__(
        self, t5: Any, decoder: Decoder, assistant: Assistant, vocabulary: Collection[int], costs: Mapping[Slip, float]
    ) -> None:
        self._t5 = t5
        self._decoder = decoder
        self._assistant = assistant
        self._prompter = assistant.model.prompter
        self._vocabulary = frozenset(vocabulary)
        self._costs = costs

    def lessons(self, moments: Sequence[Moment], tries: int) -> list[Lesson]:
        searches = [each for each in map(self._start, moments) if each.cost >= _LEAST_GAIN]
        searches.sort(key=lambda search: len(search.prompt.input))
        for first in range(0, len(searches), _TURNS):
            self._explore(searches[first : first + _TURNS], tries)
        return [_lesson(each) for each in searches if each.cost < each.played_cost]

    def _cost(self, moment: Moment, update: Update | None = None) -> float:
        return sum(self._costs[kind] * count for kind, count in moment.slips(self._assistant, update).items())

    def _start(self, moment: Moment) -> _Search:
        understanding = moment.understood.understanding
        context = replace(moment.understood.context, intent=understanding.intent)
        played, cost = self._prompter.update_target(understanding.update, context), self._cost(moment)
        return _Search(moment, context, self._prompter.prompt(Task.DST, context), played, cost, played, cost)

    def _explore(self, searches: Sequence[_Search], tries: int) -> None:
        for search, memory in zip(
            searches, self._decoder.encode([each.prompt.input for each in searches]), strict=True
        ):
            search.memory = memory
        for spent in range(0, tries, _WAVE):
            unsolved = [each for each in searches if each.cost >= _LEAST_GAIN]
            moved = [each for each in unsolved if each.forks is None]
            forks = in_batches(partial(map, self._forks), moved, lambda each: len(each.prompt.input), _SCORING_TOKENS)
            for search, found in zip(moved, forks, strict=True):
                search.forks = found
            jobs = [(each, fork) for each in unsolved for fork in _untried(each, min(_WAVE, tries - spent))]
            outputs = self._decoder.decode([_request(search, fork) for search, fork in jobs])
            for (search, fork), output in zip(jobs, outputs, strict=True):
                self._weigh(search, (*fork, *output.tokens))
        for search in searches:
            search.memory = None

    @torch.no_grad()
    def _forks(self, searches: Sequence[_Search]) -> list[list[Tokens]]:
        def padded(sequences: Sequence[Tokens]) -> torch.Tensor:
            return pad_sequence([torch.tensor(each) for each in sequences], batch_first=True).to(self._t5.device)

        logits = self._t5(
            input_ids=padded([each.prompt.input for each in searches]),
            attention_mask=padded([(1,) * len(each.prompt.input) for each in searches]),
            decoder_input_ids=padded([each.prompt.start + each.best[:-1] for each in searches]),
            use_cache=False,
        ).logits  # (rows, places, vocabulary)
        forks = []
        for search, row in zip(searches, logits, strict=True):
            first = len(search.prompt.start) - 1
            chances, tokens = row[first : first + len(search.best)].float().softmax(1).topk(_RUNNERS_UP + 1)
            options = [
                (chance, (*search.best[:place], token))
                for place, pairs in enumerate(map(zip, chances.tolist(), tokens.tolist(), strict=True))
                for chance, token in pairs
                if token != search.best[place] and chance >= _LEAST_PROBABILITY
            ]
            forks.append([fork for _, fork in sorted(options, reverse=True)])
        return forks

    def _weigh(self, search: _Search, output: Tokens) -> None:
        text, cut_off = self._prompter.read(Task.DST, output)
        update = self._prompter.notation.read_update(text, search.context, cut_off)
        # Written anew, it has lost whatever the turn could not read.
        tokens = self._prompter.update_target(update, search.context)
        if cut_off or tokens == search.best or set(tokens) - self._vocabulary - set(search.prompt.input):
            return
        if (cost := self._cost(search.moment, update)) <= search.cost - _LEAST_GAIN:
            search.best, search.cost, search.forks = tokens, cost, None


def _untried(search: _Search, count: int) -> list[Tokens]:
    forks = [fork for fork in search.forks or () if fork not in search.tried][:count]
    search.tried.update(forks)
    return forks


def _request(search: _Search, fork: Tokens) -> Request:
    prompt = search.prompt
    room = 0 if fork[-1] == prompt.stop else prompt.limit - len(fork)
    return Request(search.memory, prompt.start + fork, prompt.stop, room, set(prompt.input))


def _lesson(search: _Search) -> Lesson:
    """An output that still costs reward is credited only where it differs from the one that was played."""
    best, played = search.best, search.played
    [row] = pack([Example(Task.DST, search.prompt, best)])
    if search.cost >= _LEAST_GAIN:
        first = shared_length(best, played)
        end = max(first + 1, len(best) - shared_length(best[::-1], played[::-1]))
        row["labels"][-len(best) :] = [token if first <= at < end else UNSCORED for at, token in enumerate(best)]
    return Lesson(row=row, gain=search.played_cost - search.cost)
