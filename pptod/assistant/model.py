"""The T5's four tasks, a batch of turns at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pptod.assistant.intents import Intents
from pptod.checkpoint import Manifest
from pptod.decoding import Decoder, Drafter, Memory, Output, Request
from pptod.dialogue import Act, Task, Update
from pptod.prompting import Context, Prompt, Prompter

Memories = dict[tuple[int, ...], Memory]
"""Encoded inputs by their tokens. One lives for one batch of turns, so that tasks which read alike share a pass."""


@dataclass(frozen=True)
class Understanding:
    intent: str | None
    update: Update
    confidence: float | None = None  # that the likeliest known intent is right, from 0 to 1
    sureness: float | None = None  # of the update, where the decoder scores its outputs


@dataclass(frozen=True)
class Speech:
    acts: tuple[Act, ...] = ()
    template: str = ""


class DialogueModel:
    """Serves the tasks that it was trained on. The others give empty results."""

    def __init__(self, prompter: Prompter, decoder: Decoder, manifest: Manifest) -> None:
        self.prompter = prompter
        self.tasks = frozenset(manifest.tasks) - (set() if manifest.intents else {Task.NLU})
        self._decoder = decoder
        self._intents = Intents(prompter, decoder, manifest)
        self._phrases = {task: {tuple(each[:-1]): each[-1] for each in manifest.phrases.get(task, ())} for task in Task}

    @property
    def reads_state(self) -> bool:
        """Whether it tracks, and sees the state so far when it does."""
        return Task.DST in self.tasks and self.prompter.prompts.tasks[Task.DST].shows("previous")

    def drop_acts(self) -> None:
        """Saves their decoding, for a caller who reads none. They stay if the reply's prompt shows them."""
        if len(self._stages(Task.POL, Task.NLG, link="acts")) == 1:
            self.tasks -= {Task.POL}

    def understand(self, contexts: Sequence[Context], memories: Memories) -> list[Understanding]:
        results = [Understanding(None, Update(context.topic)) for context in contexts]
        for stage in self._stages(Task.NLU, Task.DST, link="intent"):
            shown = [replace(context, intent=result.intent) for context, result in zip(contexts, results, strict=True)]
            for task, index, output in self._run(stage, shown, memories):
                if task == Task.NLU:
                    intent, confidence = self._intents.read(output)
                    results[index] = replace(results[index], intent=intent, confidence=confidence)
                else:
                    text, cut_off = self.prompter.read(task, output.tokens)
                    update = self.prompter.notation.read_update(text, contexts[index], cut_off)
                    results[index] = replace(results[index], update=update, sureness=output.probability)
        return results

    def speak(self, contexts: Sequence[Context], memories: Memories) -> list[Speech]:
        notation = self.prompter.notation
        speeches = [Speech()] * len(contexts)
        for stage in self._stages(Task.POL, Task.NLG, link="acts"):
            shown = [replace(context, acts=speech.acts) for context, speech in zip(contexts, speeches, strict=True)]
            for task, index, output in self._run(stage, shown, memories):
                text, _ = self.prompter.read(task, output.tokens)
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
    ) -> list[tuple[Task, int, Output]]:
        jobs = [(task, i, self._prompt(task, context)) for i, context in enumerate(contexts) for task in tasks]
        if not jobs:
            return []
        if unread := list(dict.fromkeys(prompt.input for _, _, prompt in jobs if prompt.input not in memories)):
            memories.update(zip(unread, self._decoder.encode(unread), strict=True))
        outputs = self._decoder.decode([self._request(task, prompt, memories) for task, _, prompt in jobs])
        return [(task, i, output) for (task, i, _), output in zip(jobs, outputs, strict=True)]

    def _prompt(self, task: Task, context: Context) -> Prompt:
        return self._intents.prompt(context) if task == Task.NLU else self.prompter.prompt(task, context)

    def _request(self, task: Task, prompt: Prompt, memories: Memories) -> Request:
        if task == Task.NLU:
            return self._intents.request(prompt, memories[prompt.input])
        given = prompt.input + prompt.start
        drafter = Drafter(self._phrases[task], given)
        return Request(memories[prompt.input], prompt.start, prompt.stop, prompt.limit, set(given), drafter)
