"""The systems that pptod's speed is compared with."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import ctranslate2
import torch

from pptod.checkpoint import read_checkpoint
from pptod.corpora import Corpus
from pptod.decoding import Output, Request
from pptod.dialogue import Dialogue, Task
from pptod.files import cache_folder, staged
from pptod.prompting import Prompter, load_prompt_set
from pptod.training.backbone import load_tokenizer
from pptod.training.examples import Example, turn_examples

Line = tuple[str, str, str, str]
"""A measure, a system, its figure, and the ratio to pptod's."""


def gold_turns(model: Path, corpus: Corpus, dialogues: Iterable[Dialogue], prompt_set: str) -> Iterator[list[Example]]:
    """Each turn's DST, POL and NLG examples under a prompt set."""
    prompts = load_prompt_set(prompt_set)
    prompter = Prompter(prompts, load_tokenizer(str(model), prompts).backend_tokenizer, corpus.schema)
    for dialogue in dialogues:
        yield from turn_examples(dialogue, corpus, prompter, (Task.DST, Task.POL, Task.NLG))


def generate_as_published(t5: torch.nn.Module, examples: Sequence[Example]) -> None:
    """One greedy `generate` a task. No model is trained for these prompts, so outputs are forced to the gold length."""
    for example in examples:
        length = len(example.target)
        t5.generate(
            torch.tensor([example.prompt.input]),
            decoder_start_token_id=example.prompt.start[0],
            min_new_tokens=length,
            max_new_tokens=length,
        )


class CTranslate2Decoder:
    """CTranslate2 in int8 behind pptod's decoding interface, so that it gets the same prompts and the same turn."""

    def __init__(self, model: Path, *, workers: int, threads: int, batch_size: int) -> None:
        self._tokenizer = read_checkpoint(model).tokenizer
        self._translator = ctranslate2.Translator(
            str(_converted(model)), compute_type="int8", inter_threads=workers, intra_threads=threads
        )
        # No vocabulary map: with one, these requests came out wrong.
        self._options = {"max_batch_size": batch_size, "beam_size": 1}

    def encode(self, inputs: Sequence[Sequence[int]]) -> list[list[str]]:
        """It has no way to keep an encoded input, so each request encodes its own."""
        return [self._pieces(tokens) for tokens in inputs]

    def decode(self, requests: Sequence[Request]) -> list[Output]:
        prefixes = [self._pieces(request.start[1:]) for request in requests]
        results = self._translator.translate_batch(
            [request.memory for request in requests],
            prefixes,
            max_decoding_length=max(len(request.start) + request.limit for request in requests),
            return_end_token=True,
            **self._options,
        )
        return [
            _output(request, [self._tokenizer.token_to_id(piece) for piece in result.hypotheses[0][len(prefix) :]])
            for request, result, prefix in zip(requests, results, prefixes, strict=True)
        ]

    def _pieces(self, tokens: Sequence[int]) -> list[str]:
        return [self._tokenizer.id_to_token(token) for token in tokens]


def _output(request: Request, tokens: list[int]) -> Output:
    """It cannot be held to labels, so it writes freely and gets the label that begins most like what it wrote."""
    if (trie := request.labels) is None:
        return Output(tokens)
    while trie.branches:
        written = dict(enumerate(tokens)).get(len(trie.tokens))
        trie = trie.branches.get(written) or next(iter(trie.branches.values()))
    return Output(list(trie.tokens), probability=1.0)


@cache
def _converted(model: Path) -> Path:
    folder = cache_folder() / "benchmarks" / f"ctranslate2-{(model / 'model.safetensors').stat().st_mtime_ns}"
    if not folder.exists():
        with staged(folder) as staging:
            ctranslate2.converters.TransformersConverter(str(model)).convert(str(staging), quantization="int8")
    return folder
