"""The assistant as a Hugging Face pipeline. Importing this module registers the task `task-oriented-dialogue`."""

import logging
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from pptod.assistant import Assistant, Result, Session, load_assistant
from pptod.assistant.desk import after_replay
from pptod.booking import open_store
from pptod.corpora.messages import turns_from
from pptod.decoding import Backend
from pptod.dialogue import Turn
from pptod.errors import InputError
from pptod.files import Strict, validate

TASK = "task-oriented-dialogue"
_log = logging.getLogger(__name__)


class _Message(Strict):
    text: str
    session: Session | None = None


@dataclass(frozen=True)
class _Script:
    """User messages to play from a session on. The last one's turn is the answer."""

    session: Session
    turns: tuple[Turn, ...]
    is_replay: bool = False


class TaskOrientedDialoguePipeline(Pipeline):
    """Takes a text, `{"text", "session"}` or a list of `{"role", "content"}` messages; or a list of any of those.

    `domain` is a `domain.yaml` with live data. `backend` is "onnx" or "torch"; by default a CPU takes the first.
    `store` is where bookings are kept: a SQLite file or a SQLAlchemy URL. With `dry`, and in the replay of a message
    list, none is made.
    """

    _load_tokenizer = False  # the assistant reads the checkpoint's own
    _load_processor = _load_image_processor = _load_feature_extractor = False

    def __init__(
        self,
        *args: Any,
        domain: str | Path | None = None,
        backend: Backend = "auto",
        store: str | Path | None = None,
        dry: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self._folder = Path(self.model.name_or_path).absolute()
        if not self._folder.is_dir():
            raise InputError(
                f"{self.model.name_or_path} is a model of the hub. Give the folder of a pptod checkpoint: "
                "the --output of `pptod finetune`, or a download of one."
            )
        self._is_dry = dry
        kept = None if dry else open_store(str(store) if store else None)
        self.assistant = load_assistant(self._folder, Path(domain) if domain else None, backend, str(self.device), kept)
        self._replayer = Assistant(self.assistant.model, self.assistant.database)

    def __call__(self, inputs: Any, batch_size: int | None = None) -> Any:
        is_many = not isinstance(inputs, str | Mapping) and isinstance(inputs, Iterable)
        inputs = list(inputs) if is_many else inputs
        is_many = is_many and not _is_message_list(inputs)
        size = batch_size or self._batch_size or 32
        if size < 1:
            raise InputError("batch_size must be 1 or more.")
        scripts = [self.preprocess(each) for each in (inputs if is_many else [inputs])]
        batches = (scripts[start : start + size] for start in range(0, len(scripts), size))
        turns = [self.postprocess(result) for batch in batches for result in self._forward(batch)]
        for script, turn in zip(scripts, turns, strict=True):
            if turn["booking"] and (script.is_replay or self._is_dry):
                turn["booking"]["dry"] = True
        return turns if is_many else turns[0]

    def _sanitize_parameters(self, **unknown: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := {name: value for name, value in unknown.items() if name not in ("dtype", "tokenizer")}:
            raise InputError(
                f"The pipeline has no option {next(iter(unknown))!r}. It has domain, backend, store and dry."
            )
        return {}, {}, {}

    def preprocess(self, each: Any) -> _Script:
        if _is_message_list(each):
            opening, turns = turns_from(each, "The message list")
            if turns[-1].reply is not None:
                raise InputError("The message list must end with the user's message, which is the one answered.")
            # With the same salt, each replay of a conversation gives its bookings the same references.
            return _Script(Session(history=[opening] if opening else [], salt="replay"), turns, is_replay=True)
        message = validate(_Message, {"text": each} if isinstance(each, str) else each, "The input")
        return _Script(message.session or Session(), (Turn(message.text),))

    def _forward(self, scripts: Sequence[_Script]) -> list[Result]:
        live = iter(self._play(self.assistant, [each for each in scripts if not each.is_replay]))
        replayed = map(_without_dry_bookings, self._play(self._replayer, [each for each in scripts if each.is_replay]))
        return [next(replayed if each.is_replay else live) for each in scripts]

    def _play(self, assistant: Assistant, scripts: Sequence[_Script]) -> list[Result]:
        results: dict[int, Result] = {}
        for number in range(max((len(script.turns) for script in scripts), default=0)):
            playing = {index: script for index, script in enumerate(scripts) if number < len(script.turns)}
            messages = [
                (
                    results[index].session.with_reply(script.turns[number - 1].reply or "")
                    if number
                    else script.session,
                    script.turns[number].user,
                )
                for index, script in playing.items()
            ]
            results.update(zip(playing, assistant.respond(messages), strict=True))
        return list(results.values())

    def postprocess(self, result: Result) -> dict[str, Any]:
        return result.as_turn()

    def save_pretrained(self, save_directory: str | Path, **_: Any) -> None:
        """Copies the checkpoint. The base class would mark it as remote code and leave out its schema."""
        shutil.copytree(self._folder, save_directory, dirs_exist_ok=True)


def _without_dry_bookings(result: Result) -> Result:
    if result.booking:
        _log.warning("A message list is only replayed, so its booking was not made. To book, send text and session.")
    return replace(result, session=after_replay(result.session))


def _is_message_list(inputs: Any) -> bool:
    return isinstance(inputs, list) and bool(inputs) and isinstance(inputs[0], Mapping) and "role" in inputs[0]


PIPELINE_REGISTRY.register_pipeline(
    TASK, pipeline_class=TaskOrientedDialoguePipeline, pt_model=AutoModelForSeq2SeqLM, type="text"
)
