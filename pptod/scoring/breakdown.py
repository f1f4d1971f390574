"""Counts judged dialogues by domain, slot, turn number, intent and cause, and writes the report's page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from pptod.corpora import Corpus
from pptod.dialogue import Dialogue
from pptod.pages import write_page
from pptod.scoring.mistakes import JudgedDialogue, JudgedTurn, Mistake, judge_dialogues
from pptod.scoring.predictions import Predictions

_MOST_DIALOGUES = 1000
_MOST_CONFUSIONS = 30
_MOST_EXAMPLES = 3
_LAST_TURN = 12  # later turns are counted with it


@dataclass(frozen=True)
class Line:
    """One line of a table."""

    cells: Sequence[str | int | float | None]  # a float is a score from 0 to 100
    examples: Sequence[str] = ()  # the ids of dialogues


def write_report(
    path: Path,
    predictions: Predictions,
    corpus: Corpus,
    dialogues: Iterable[Dialogue],
    scores: Mapping[str, Any],
    title: str,
) -> None:
    """`scores` are those that `score` gave for the same predictions and dialogues."""
    judged = judge_dialogues(predictions, corpus, dialogues)
    failed = [dialogue for dialogue in judged if dialogue.has_failed]
    mistakes = [mistake for dialogue in failed for mistake in dialogue.born]
    turns = [turn for dialogue in judged for turn in dialogue.turns if turn.slots is not None]
    shown = failed[:_MOST_DIALOGUES]
    write_page(
        path,
        Path(__file__).with_name("report.html"),
        title=title,
        scores=scores,
        dialogues=len(judged),
        failed=len(failed),
        shown=shown,
        anchors={dialogue.id: number for number, dialogue in enumerate(shown, 1)},
        births=Counter(turn.stage for turn in turns),
        mistakes=mistakes,
        by_domain=by_domain(judged),
        by_slot=by_slot(turns, mistakes),
        by_turn=by_turn(judged),
        by_intent=by_intent(judged),
        confusions=confusions(mistakes),
        intent_confusions=intent_confusions(failed),
        causes=causes(failed),
    )


def by_domain(judged: Sequence[JudgedDialogue]) -> list[Line]:
    """Turns and joint accuracy over a domain's own slots; goals, Inform and Success."""
    states: defaultdict[str, list[bool]] = defaultdict(list)
    goals: defaultdict[str, list[set[str]]] = defaultdict(list)
    for dialogue in judged:
        for turn in dialogue.turns:
            for domain, slots in _grouped((turn.slots or {}).items(), lambda slot: slot[0][0]).items():
                states[domain].append(all(is_right for _, is_right in slots))
        for domain in dialogue.goals:
            goals[domain].append({each.metric for each in dialogue.failures if each.domain == domain})
    lines = []
    for domain in sorted({*states, *goals}):
        informed, succeeded = ["Inform" not in each for each in goals[domain]], [not each for each in goals[domain]]
        counts = len(states[domain]), _share(states[domain]), len(informed), _share(informed), _share(succeeded)
        lines.append(Line((domain, *counts)))
    return lines


def by_slot(turns: Sequence[JudgedTurn], mistakes: Sequence[Mistake]) -> list[Line]:
    """Turns in which either state has the slot, its accuracy there, and its mistakes by kind. The costliest first."""
    outcomes = _grouped((each for turn in turns for each in (turn.slots or {}).items()), lambda each: each[0])
    kinds = Counter((mistake.key, mistake.kind) for mistake in mistakes)
    rights = {key: [is_right for _, is_right in each] for key, each in outcomes.items()}
    lines = []
    for key in sorted(rights, key=lambda key: (-rights[key].count(False), key)):
        born = (kinds[key, kind] for kind in ("missed", "extra", "wrong", "misplaced"))
        lines.append(Line((" ".join(key), len(rights[key]), _share(rights[key]), *born, rights[key].count(False))))
    return lines


def by_turn(judged: Sequence[JudgedDialogue]) -> list[Line]:
    """Turns, and the shares that are right, in which a mistake is born, and that only carry earlier ones."""
    scored = (pair for dialogue in judged for pair in enumerate(dialogue.turns, 1) if pair[1].slots is not None)
    lines = []
    for number, pairs in sorted(_grouped(scored, lambda pair: min(pair[0], _LAST_TURN)).items()):
        shares = (_share([turn.stage == stage for _, turn in pairs]) for stage in ("right", "born", "carried"))
        lines.append(Line((f"{number} and later" if number == _LAST_TURN else str(number), len(pairs), *shares)))
    return lines


def by_intent(judged: Sequence[JudgedDialogue]) -> list[Line]:
    """Messages, recall and precision of each labelled intent. The worst first."""
    turns = [turn for dialogue in judged for turn in dialogue.turns if turn.is_intent_right is not None]
    labelled = _grouped(turns, lambda each: each.turn.intent)
    predicted = _grouped(turns, lambda each: each.prediction.intent)

    def accuracy(group: Iterable[JudgedTurn]) -> float | None:
        return _share([bool(each.is_intent_right) for each in group])

    return [
        Line((intent, len(labelled[intent]), accuracy(labelled[intent]), accuracy(predicted.get(intent, ()))))
        for intent in sorted(labelled, key=lambda intent: (accuracy(labelled[intent]), intent))
    ]


def confusions(mistakes: Iterable[Mistake]) -> list[Line]:
    """A slot, its label and its prediction; how often that is born, and for how many turns it stays."""

    def confusion(mistake: Mistake) -> tuple[str, str | None, str | None]:
        if mistake.other:
            return mistake.slot, "a value", f"in {' '.join(mistake.other)}"
        return mistake.slot, mistake.labelled, mistake.predicted

    return [
        Line((*cells, len(group), sum(each.turns for each in group)), _examples(each.dialogue for each in group))
        for cells, group in _commonest(_grouped(mistakes, confusion))
    ]


def intent_confusions(failed: Iterable[JudgedDialogue]) -> list[Line]:
    wrong = ((dialogue.id, turn) for dialogue in failed for turn in dialogue.turns if turn.is_intent_right is False)
    groups = _grouped(wrong, lambda pair: (pair[1].turn.intent, pair[1].prediction.intent))
    return [Line((*cells, len(group)), _examples(id for id, _ in group)) for cells, group in _commonest(groups)]


def causes(failed: Iterable[JudgedDialogue]) -> list[Line]:
    failures = ((dialogue.id, failure) for dialogue in failed for failure in dialogue.failures)
    groups = _grouped(failures, lambda pair: (pair[1].metric, pair[1].domain, pair[1].cause))
    return [Line((*cells, len(group)), _examples(id for id, _ in group)) for cells, group in _commonest(groups)]


def _grouped[Item, Group: Hashable](
    items: Iterable[Item], group_of: Callable[[Item], Group]
) -> dict[Group, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[group_of(item)].append(item)
    return dict(groups)


def _commonest[Group: Hashable, Item](groups: Mapping[Group, list[Item]]) -> list[tuple[Group, list[Item]]]:
    return sorted(groups.items(), key=lambda pair: -len(pair[1]))[:_MOST_CONFUSIONS]


def _examples(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(ids))[:_MOST_EXAMPLES]


def _share(outcomes: Sequence[bool]) -> float | None:
    return 100 * fmean(outcomes) if outcomes else None
