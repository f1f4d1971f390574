"""Domain folders made from public corpora's schemas and tables, each with people's real dialogues to score it on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from pptod.checkpoint import write_yaml
from pptod.corpora import Corpus
from pptod.database import Database
from pptod.dialogue import Dialogue, State, Turn, fold
from pptod.files import read_json, staged
from pptod.schema import Schema
from pptod.scoring.states import StateJudge, multiwoz_rules

_BOOLEANS = {"True": "yes", "False": "no"}


@dataclass(frozen=True)
class RealDomain:
    database: Database  # of one domain; all that training is given
    dialogues: Sequence[Dialogue]
    is_right: Callable[[State, Any], bool]  # a predicted state, and a turn's `state`

    def write(self, folder: Path) -> None:
        with staged(folder) as staging:
            staging.mkdir()
            schema = self.database.snapshot(staging)
            write_yaml(staging / "domain.yaml", schema.model_dump(mode="json", exclude_defaults=True))


def multiwoz_domain(corpus: Corpus, name: str, split: str) -> RealDomain:
    """The schema keeps only descriptions, types and listed values: no synonym, and none of the corpus's conventions."""
    whole = corpus.schema.domains[name].model_dump(mode="json", exclude_defaults=True)
    domain = {key: whole[key] for key in ("description", "table", "key")}
    for part in whole.keys() & {"search", "inform", "book"}:
        domain[part] = {
            slot: {key: value for key, value in about.items() if key not in ("synonyms", "column")}
            for slot, about in whole[part].items()
        }
    database = Database(Schema.model_validate({"domains": {name: domain}}), {name: corpus.database.rows(name)})

    def is_within(turn: Turn) -> bool:
        return turn.state.keys() <= {name} and turn.domain in ("", name)

    cut = (replace(each, turns=tuple(takewhile(is_within, each.turns))) for each in corpus.dialogues(split))
    judge = StateJudge(multiwoz_rules())
    return RealDomain(
        database,
        [dialogue for dialogue in cut if any(turn.state for turn in dialogue.turns)],
        lambda predicted, labelled: judge.verdict(predicted, labelled)[0],
    )


def sgd_domain(folder: Path, name: str) -> RealDomain:
    """`folder` is a split. Its single-service dialogues are scored; the table holds the service's search results."""
    service = next(each for each in read_json(folder / "schema.json") if each["service_name"] == name)
    files = sorted(folder.glob("dialogues_*.json"))
    dialogues = [each for file in files for each in read_json(file) if name in each["services"]]
    domain = _sgd_schema(service)
    columns = [domain["key"], *domain["search"], *domain["inform"]]
    # A row's price may differ from call to call, so its name and what is searched tell it from the others.
    rows = {
        tuple(row.get(column) for column in (domain["key"], *domain["search"])): {
            column: _BOOLEANS.get(row.get(column), row.get(column)) for column in columns
        }
        for row in _sgd_results(dialogues, name)
    }
    database = Database(Schema.model_validate({"domains": {name: domain}}), {name: rows.values()})

    def is_right(predicted: State, spellings: dict[str, list[str]]) -> bool:
        values = predicted.get(name, {})
        return values.keys() == spellings.keys() and all(
            fold(value) in {fold(database.match(name, slot, each, [each])) for each in spellings[slot]}
            for slot, value in values.items()
        )

    return RealDomain(database, [_sgd_dialogue(each) for each in dialogues if each["services"] == [name]], is_right)


def _sgd_schema(service: Any) -> dict[str, Any]:
    search, book = sorted(service["intents"], key=lambda intent: intent["is_transactional"])
    booked = {*book["required_slots"], *book["optional_slots"]}
    searched = {*search["required_slots"], *(search["optional_slots"].keys() - booked)}
    key = next(slot["name"] for slot in service["slots"] if slot["name"].endswith("_name"))
    domain = {"description": service["description"], "table": "table", "key": key}
    domain |= {"search": {}, "inform": {}, "book": {}}
    for slot in service["slots"]:
        if (name := slot["name"]) != key:
            part = "search" if name in searched else "book" if name in booked else "inform"
            domain[part][name] = {"description": slot["description"], **_sgd_type(slot, part)}
    return domain


def _sgd_type(slot: Any, part: str) -> dict[str, Any]:
    values, last = slot["possible_values"], slot["name"].rpartition("_")[2]
    if set(values) == set(_BOOLEANS):
        return {"type": "boolean"}
    if last in ("date", "time"):
        return {"type": last}
    # Whatever else a booking needs is a count.
    return {"type": "integer"} if part == "book" or (values and all(map(str.isdigit, values))) else {}


def _sgd_results(dialogues: Sequence[Any], name: str) -> Iterator[dict[str, str]]:
    frames = (frame for dialogue in dialogues for turn in dialogue["turns"] for frame in turn["frames"])
    return (row for frame in frames if frame["service"] == name for row in frame.get("service_results", ()))


def _sgd_dialogue(raw: Any) -> Dialogue:
    """Each turn's `state` lists every spelling of each value."""
    turns = (
        Turn(user["utterance"], system["utterance"], state=_sgd_spellings(user))
        for user, system in zip(raw["turns"][::2], raw["turns"][1::2], strict=True)
    )
    return Dialogue(raw["dialogue_id"], tuple(turns))


def _sgd_spellings(user: Any) -> Any:
    values = user["frames"][0]["state"]["slot_values"]
    return {slot: [_BOOLEANS.get(each, each) for each in spellings] for slot, spellings in values.items()}
