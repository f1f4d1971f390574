"""The time of a turn: alone, late in a conversation, at start-up, and in batches."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import torch
from peers import CTranslate2Decoder, Line, generate_as_published, gold_turns
from transformers import AutoModelForSeq2SeqLM, Pipeline, pipeline

from pptod.assistant import Assistant, DialogueModel, load_assistant
from pptod.checkpoint import read_checkpoint
from pptod.corpora import Corpus
from pptod.decoding.onnx_runner import thread_count
from pptod.dialogue import Dialogue
from pptod.pipeline import TASK
from pptod.scoring import score
from pptod.scoring.rollout import predict


def seconds(work: Callable[..., object], *arguments: object) -> float:
    time.sleep(0.05)  # the system before may have left threads spinning
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def one_turn(model: Path, corpus: Corpus, dialogues: Sequence[Dialogue]) -> Iterator[Line]:
    """The systems take turns dialogue by dialogue, so a drift in the machine's speed touches all alike."""
    ours, t5 = pipeline(TASK, model=str(model)), AutoModelForSeq2SeqLM.from_pretrained(model, dtype=torch.float32)
    bots = {"pptod": ours}
    for threads in {1, thread_count()}:
        bot = bots[f"CTranslate2 int8, {threads} threads"] = pipeline(TASK, model=str(model))
        bot.assistant = _on_ctranslate2(model, workers=1, threads=threads, batch_size=0)

    def as_published(turns: Sequence[Sequence[object]]) -> None:
        torch.set_num_threads(thread_count())  # CTranslate2 changes it for the whole process
        for examples in turns:
            generate_as_published(t5, examples)

    gold = [list(gold_turns(model, corpus, [dialogue], "paper")) for dialogue in dialogues]
    as_published(gold[0][:1])
    for bot in bots.values():
        bot(dialogues[0].turns[0].user)
    paper = "the paper's procedure, fp32, outputs forced to the gold length"
    totals = dict.fromkeys([*bots, paper], 0.0)
    for dialogue, turns in zip(dialogues, gold, strict=True):
        for name, bot in bots.items():
            totals[name] += seconds(_play, bot, dialogue)
        totals[paper] += seconds(as_published, turns)
    count = sum(len(dialogue.turns) for dialogue in dialogues)
    best = min((name for name in totals if name.startswith("CTranslate2")), key=totals.__getitem__)
    for name in ("pptod", paper, best):
        yield (
            f"A turn (mean of {count})",
            name,
            f"{1000 * totals[name] / count:.0f} ms",
            f"{totals[name] / totals['pptod']:.2f}",
        )


def late_turn(model: Path, dialogues: Sequence[Dialogue], conversations: int = 20) -> Iterator[Line]:
    """A dialogue's first five messages, twenty times over: turns 5 and 100 are the same message."""
    bot = pipeline(TASK, model=str(model))
    scripts = [[turn.user for turn in each.turns[:5]] for each in dialogues if len(each.turns) >= 5][:conversations]
    sessions, kept = [None] * len(scripts), {}
    for number in range(1, 101):
        inputs = [{"text": each[(number - 1) % 5], "session": s} for each, s in zip(scripts, sessions, strict=True)]
        kept[number] = inputs
        sessions = [turn["session"] for turn in bot(inputs)]
    pairs = [(seconds(bot, early), seconds(bot, late)) for early, late in zip(kept[5], kept[100], strict=True)]
    early, late = (fmean(column) for column in zip(*pairs, strict=True))
    yield (
        f"Turn 100 (mean of {len(pairs)})",
        f"against turn 5, {1000 * early:.0f} ms",
        f"{1000 * late:.0f} ms",
        f"{late / early:.2f}",
    )


def first_reply(model: Path, text: str) -> Iterator[Line]:
    load_assistant(model)  # fills the cache
    started = time.perf_counter()
    command = [sys.executable, "-m", "pptod", "chat", str(model)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as chat:
        for number in range(20):
            print(text, file=chat.stdin)
            chat.stdout.readline()
            if number == 0:
                yield "Process start to first reply", "`pptod chat`", f"{time.perf_counter() - started:.1f} s", ""
        status = dict(line.split(":") for line in Path(f"/proc/{chat.pid}/status").read_text().splitlines())
    yield "Peak memory, 20 turns", "`pptod chat`", f"{int(status['VmHWM'].split()[0]) / 1024:.0f} MB", ""


def whole_corpus(model: Path, corpus: Corpus, dialogues: Sequence[Dialogue]) -> Iterator[Line]:
    cores, trial = thread_count(), dialogues[:16]
    peers = {
        f"CTranslate2 int8, {workers} × {cores // workers} threads, batches of {size}": _on_ctranslate2(
            model, workers=workers, threads=cores // workers, batch_size=size
        )
        for workers, size in {(cores, 8), (cores, 24), (1, 24)}
    }
    best = min(peers, key=lambda name: seconds(predict, peers[name], trial))
    systems = {"pptod": load_assistant(model), best: peers[best]}
    count = sum(len(dialogue.turns) for dialogue in dialogues)
    totals = {}
    for name, assistant in systems.items():
        started = time.perf_counter()
        predictions = predict(assistant, dialogues)
        total = totals[name] = time.perf_counter() - started
        yield f"Turns a second ({count} turns)", name, f"{count / total:.1f}", f"{total / totals['pptod']:.2f}"
        scores = score(predictions, corpus, dialogues)
        yield (
            "Scores",
            name,
            ", ".join(f"{key} {value}" for key, value in scores.items() if isinstance(value, float)),
            "",
        )


def _on_ctranslate2(model: Path, **settings: int) -> Assistant:
    ours, manifest = load_assistant(model), read_checkpoint(model).manifest
    decoder = CTranslate2Decoder(model, **settings)
    return Assistant(DialogueModel(ours.model.prompter, decoder, manifest), ours.database)


def _play(bot: Pipeline, dialogue: Dialogue) -> None:
    """With the corpus's replies as history, as in scoring."""
    session = None
    for turn in dialogue.turns:
        session = bot({"text": turn.user, "session": session})["session"]
        session["history"][-1] = turn.reply or ""
