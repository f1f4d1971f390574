"""Renders a turn's prompts and targets as token ids, and reads a model's output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from tokenizers import Tokenizer

from pptod.dialogue import Act, Task, Update
from pptod.errors import InputError
from pptod.prompting.bracketed import Bracketed
from pptod.prompting.context import Context
from pptod.prompting.delimited import Delimited
from pptod.prompting.prompt_set import PromptSet, fields_of
from pptod.prompting.text import label, plain
from pptod.schema import Schema


@dataclass(frozen=True)
class Prompt:
    input: tuple[int, ...]
    start: tuple[int, ...]
    stop: int
    limit: int


class Prompter:
    def __init__(self, prompts: PromptSet, tokenizer: Tokenizer, schema: Schema) -> None:
        self.prompts = prompts
        self.schema = schema
        self.tokenizer = tokenizer
        self.notation = {"delimited": Delimited, "bracketed": Bracketed}[prompts.notation](schema)
        # The tasks of a turn repeat most of each other's text.
        self._encode = lru_cache(maxsize=1024)(self._tokenize)
        self._stops: dict[Task, int] = {}
        for task, prompt in prompts.tasks.items():
            if (stop := tokenizer.token_to_id(prompt.end)) is None:
                raise InputError(f"Prompt set {prompts.name}: the `end` of {task} must be one token of the vocabulary.")
            self._stops[task] = stop

    def prompt(self, task: Task, context: Context) -> Prompt:
        template = self.prompts.tasks[task]
        before, _, after = template.input.partition("{history}")
        history = self._encode(self._history(context))[-self.prompts.history.tokens :]
        return Prompt(
            input=self._fill(before, context) + history + self._fill(after, context),
            start=self._fill(template.start, context),
            stop=self._stops[task],
            limit=template.limit,
        )

    def intent_target(self, intent: str) -> tuple[int, ...]:
        return self._target(Task.NLU, self.notation.write_intent(intent))

    def update_target(self, update: Update, context: Context) -> tuple[int, ...]:
        shown = replace(update, changes=self._shown(update.changes))
        return self._target(Task.DST, *self.notation.write_update(shown, self._shown(context.previous)))

    def acts_target(self, acts: Sequence[Act]) -> tuple[int, ...]:
        return self._target(Task.POL, self.notation.write_acts(acts))

    def template_target(self, template: str) -> tuple[int, ...]:
        return self._target(Task.NLG, plain(self.notation.write_template(template)))

    def read(self, task: Task, output: Sequence[int]) -> tuple[str, bool]:
        """The text of a model's output, and whether it was cut off."""
        cut_off = not output or output[-1] != self._stops[task]
        if cut_off:
            self.notation.faults["cut off"] += 1
        return self.tokenizer.decode(list(output), skip_special_tokens=True).strip(), cut_off

    def _tokenize(self, text: str) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def _target(self, task: Task, text: str, is_whole: bool = True) -> tuple[int, ...]:
        tokens = self._encode(text) + ((self._stops[task],) if is_whole else ())
        return tokens[: self.prompts.tasks[task].limit]

    def _text(self, text: str) -> str:
        return plain(text).lower() if self.prompts.lowercase else plain(text)

    def _shown(self, state: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
        return {name: {slot: v and self._text(v) for slot, v in values.items()} for name, values in state.items()}

    def _history(self, context: Context) -> str:
        history = self.prompts.history
        utterances = context.history[-history.utterances :]
        return " ".join(
            (history.user if (len(utterances) - index) % 2 else history.system).format(self._text(text))
            for index, text in enumerate(utterances)
        )

    def _fill(self, template: str, context: Context) -> tuple[int, ...]:
        values = {name: self._field(name, context) for name in fields_of(template)}
        labelled = {name: text and self.prompts.labels.get(name, "{}").format(text) for name, text in values.items()}
        return self._encode(" ".join(template.format(**labelled).split()))

    def _field(self, name: str, context: Context) -> str:
        match name:
            case "slots" if self.prompts.describe_slots:
                return self._describe(context.domains or tuple(self.schema.domains))
            case "previous":
                return self.notation.write_state(self._shown(context.previous), context.topic)
            case "offer" if context.offer and context.offer not in context.previous.get(context.topic, {}).values():
                return self._text(context.offer)
            case "intent" if context.intent:
                return self.notation.write_intent(context.intent)
            case "state":
                return self.notation.write_state(self._shown(context.state))
            case "facts" if context.facts:
                return self.notation.write_facts(context.facts)
            case "acts":
                return self.notation.write_acts(context.acts)
        return ""

    def _describe(self, domains: Sequence[str]) -> str:
        descriptions = {
            name: {slot: about.description or label(slot) for slot, about in self.schema.domains[name].slots.items()}
            for name in domains
        }
        return self.notation.write_state(self._shown(descriptions))
