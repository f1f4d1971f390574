"""The T5's four tasks, a batch of turns at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from pptod.checkpoint import Manifest
from pptod.decoding import Decoder, Drafter, Memory, Request
from pptod.dialogue import Act, Task, Update, fold
from pptod.prompting import Context, Prompt, Prompter

Memories = dict[tuple[int, ...], Memory]
"""Encoded inputs by their tokens. One lives for one batch of turns, so that tasks which read alike share a pass."""


@dataclass(frozen=True)
class Understanding:
    intent: str | None
    update: Update
    confidence: float | None = None  # that the likeliest known intent is right, from 0 to 1


@dataclass(frozen=True)
class Speech:
    acts: tuple[Act, ...] = ()
    template: str = ""


class DialogueModel:
    """Serves the tasks that it was trained on. The others give empty results."""

    def __init__(self, prompter: Prompter, decoder: Decoder, manifest: Manifest) -> None:
        self.prompter = prompter
        self.tasks = frozenset(manifest.tasks)
        self._decoder = decoder
        self._intents = {fold(intent): intent for intent in manifest.intents}
        self._phrases = {task: {tuple(each[:-1]): each[-1] for each in manifest.phrases.get(task, ())} for task in Task}

    def understand(self, contexts: Sequence[Context], memories: Memories) -> list[Understanding]:
        intents: list[str | None] = [None] * len(contexts)
        updates = [Update(context.topic) for context in contexts]
        for stage in self._stages(Task.NLU, Task.DST, link="intent"):
            shown = [replace(context, intent=intent) for context, intent in zip(contexts, intents, strict=True)]
            for task, index, text, cut_off in self._run(stage, shown, memories):
                if task == Task.NLU:
                    intents[index] = self._nearest_intent(text)
                else:
                    updates[index] = self.prompter.notation.read_update(text, contexts[index], cut_off)
        return [Understanding(*pair) for pair in zip(intents, updates, strict=True)]

    def speak(self, contexts: Sequence[Context], memories: Memories) -> list[Speech]:
        notation = self.prompter.notation
        speeches = [Speech()] * len(contexts)
        for stage in self._stages(Task.POL, Task.NLG, link="acts"):
            shown = [replace(context, acts=speech.acts) for context, speech in zip(contexts, speeches, strict=True)]
            for task, index, text, _ in self._run(stage, shown, memories):
                facts = contexts[index].facts
                domain = facts.domain if facts else ""
                if task == Task.POL:
                    speeches[index] = replace(speeches[index], acts=notation.read_acts(text, domain))
                else:
                    speeches[index] = replace(speeches[index], template=notation.read_template(text, domain))
        return speeches

    def _stages(self, first: Task, second: Task, link: str) -> list[list[Task]]:
        """Two tasks run in one batch, unless the second one's prompt shows the first one's output."""
        tasks = [task for task in (first, second) if task in self.tasks]
        if second in tasks and self.prompter.prompts.tasks[second].shows(link):
            return [[task] for task in tasks]
        return [tasks]

    def _run(
        self, tasks: Sequence[Task], contexts: Sequence[Context], memories: Memories
    ) -> list[tuple[Task, int, str, bool]]:
        jobs = [(task, i, self.prompter.prompt(task, context)) for i, context in enumerate(contexts) for task in tasks]
        if not jobs:
            return []
        if unread := list(dict.fromkeys(prompt.input for _, _, prompt in jobs if prompt.input not in memories)):
            memories.update(zip(unread, self._decoder.encode(unread), strict=True))
        outputs = self._decoder.decode([self._request(task, prompt, memories) for task, _, prompt in jobs])
        return [(task, i, *self.prompter.read(task, out)) for (task, i, _), out in zip(jobs, outputs, strict=True)]

    def _request(self, task: Task, prompt: Prompt, memories: Memories) -> Request:
        given = prompt.input + prompt.start
        drafter = Drafter(self._phrases[task], given)
        return Request(memories[prompt.input], prompt.start, prompt.stop, prompt.limit, set(given), drafter)

    def _nearest_intent(self, text: str) -> str | None:
        nearest = process.extractOne(fold(text), list(self._intents), scorer=fuzz.ratio)
        return self._intents[nearest[0]] if nearest else None
