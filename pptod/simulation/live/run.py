"""Lets simulated users talk to an assistant, many at a time, and has each conversation judged."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from tqdm import tqdm

from pptod.assistant import Assistant, Session
from pptod.errors import InputError
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.goals import draw_goal
from pptod.simulation.live.faults import Cause, Verdict
from pptod.simulation.live.judge import judge
from pptod.simulation.live.reading import Reader
from pptod.simulation.live.real_wordings import RealWordings
from pptod.simulation.live.records import RecordingBackend
from pptod.simulation.live.transcript import Exchange, Transcript, Utterance
from pptod.simulation.live.user import RuleUser, User, UserFactory

_SECOND_DOMAIN = 0.3
_MOST_TURNS = 50  # for a user who never leaves
_COUNTED = {
    "false_claims": Cause.FALSE_CLAIM,
    "unconfirmed_bookings": Cause.UNCONFIRMED_BOOKING,
    "double_bookings": Cause.DOUBLE_BOOKING,
    "placeholders": Cause.PLACEHOLDER,
    "misheard_searches": Cause.MISHEARD_SEARCH,
}


@dataclass(frozen=True)
class Simulation:
    seed: int
    verdicts: tuple[Verdict, ...]

    def figures(self) -> dict[str, Any]:
        total = len(self.verdicts)
        faults = Counter(fault.cause for verdict in self.verdicts for fault in verdict.faults)
        failures = Counter(cause for verdict in self.verdicts for cause in Cause if cause in verdict.failures)
        are_real = [each.said.is_real for verdict in self.verdicts for each in verdict.transcript.exchanges]
        return {
            "dialogues": total,
            "success": round(100 * sum(verdict.is_success for verdict in self.verdicts) / total, 1),
            **{name: faults[cause] for name, cause in _COUNTED.items()},
            "mean_turns": round(len(are_real) / total, 1),
            **({"real_wordings": round(100 * sum(are_real) / len(are_real), 1)} if any(are_real) else {}),
            "failures": {cause.value: count for cause, count in failures.most_common()},
        }


@dataclass
class _Conversation:
    number: int
    user: User
    backend: RecordingBackend
    session: Session
    exchanges: list[Exchange] = field(default_factory=list)

    def next_utterance(self) -> Utterance | None:
        if len(self.exchanges) >= _MOST_TURNS:
            return None
        return self.user.speak(self.exchanges[-1].reply if self.exchanges else "")


def simulate(
    assistant: Assistant,
    dialogues: int = 100,
    seed: int = 0,
    *,
    domains: Collection[str] | None = None,
    wordings: RealWordings | None = None,
    make_user: UserFactory | None = None,
    mishaps: float = 0.15,
    batch_size: int = 32,
) -> Simulation:
    """Uses the assistant's model and tables, and never its back end.

    Goals are drawn from `domains`, by default from all. `make_user` seats other users than the default, which speaks in
    `wordings` where it can. `mishaps` is the share of conversations whose first booking is refused or times out.
    The first conversations of a seed are the same whatever their number.
    """
    database = assistant.database
    catalogues = (Catalogue(name, domain, database) for name, domain in database.schema.domains.items())
    readers = {each.name: Reader(each, database) for each in catalogues}
    topics = list(filter(_has_goals, (_upcoming(readers[name]) for name in domains or readers)))
    if not topics:
        raise InputError(
            "The model has nothing to book and no row to find whose date is not past, so no user has a goal. "
            "Give --domain a domain.yaml with today's tables."
        )
    make_user = make_user or partial(RuleUser, readers, wordings)

    def begin(number: int) -> _Conversation:
        rng = Random(f"live-{seed}-{number}")  # not the generator's seeds, whose goals were trained on
        chosen = rng.sample(topics, 2 if len(topics) > 1 and rng.random() < _SECOND_DOMAIN else 1)
        goals = {each.name: draw_goal(each, rng) for each in chosen}
        backend = RecordingBackend(database.schema, mishaps, rng)
        return _Conversation(number, make_user(goals, rng), backend, Session(salt=f"{seed}-{number}"))

    waiting, verdicts = map(begin, range(dialogues)), {}
    running: list[_Conversation] = []
    with tqdm(total=dialogues, desc="Simulating", unit="dialogue", leave=False, disable=None) as bar:
        while running := [*running, *islice(waiting, batch_size - len(running))]:
            utterances = {each.number: said for each in running if (said := each.next_utterance())}
            for each in running:
                if each.number not in utterances:
                    transcript = Transcript(each.number, each.user.goals, tuple(each.exchanges))
                    verdicts[each.number] = judge(transcript, readers)
                    bar.update()
            if running := [each for each in running if each.number in utterances]:
                _take_turn(assistant, running, utterances)
    return Simulation(seed, tuple(verdicts[number] for number in range(dialogues)))


def _upcoming(reader: Reader) -> Catalogue:
    catalogue = copy(reader.catalogue)
    catalogue.rows = tuple(row for row in catalogue.rows if not reader.is_over(row))
    return catalogue


def _has_goals(catalogue: Catalogue) -> bool:
    if catalogue.has_table:
        return bool(catalogue.rows and (catalogue.key or catalogue.search))
    return bool(catalogue.domain.book)


def _take_turn(assistant: Assistant, running: Sequence[_Conversation], utterances: Mapping[int, Utterance]) -> None:
    """The model works on the whole batch, and each conversation books at its own back end."""
    known = [len(each.backend.calls) for each in running]
    understood = assistant.understand([(each.session, utterances[each.number].text) for each in running])
    desks = (Assistant(assistant.model, assistant.database, each.backend) for each in running)
    results = assistant.speak([desk.plan(each) for desk, each in zip(desks, understood, strict=True)])
    for each, calls, result in zip(running, known, results, strict=True):
        each.session = result.session
        each.exchanges.append(Exchange(utterances[each.number], result.response, tuple(each.backend.calls[calls:])))
