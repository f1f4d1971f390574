"""A round of practice: the model talks to simulated users, the critic learns from the rewards, and turns are mended."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np

from pptod.assistant import Assistant, DialogueModel
from pptod.baselines.reinforce.critic import Episode, slip_costs
from pptod.baselines.reinforce.exploration import Explorer, Lesson
from pptod.baselines.reinforce.slips import Moment, Slip
from pptod.checkpoint import Manifest
from pptod.database import Database
from pptod.decoding import load_decoder
from pptod.files import Strict
from pptod.prompting import Prompter
from pptod.simulation.live import Conversation, Stage
from pptod.training.adapter import save_weights
from pptod.training.dataset import Row

_BATCH = 64


class Round(Strict):
    version: Literal[1] = 1
    episodes: list[Episode]
    costs: dict[Slip, float]  # as the critic had learned them from this round and all before
    turns_with_slips: int
    lessons: list[Lesson]

    def figures(self) -> dict[str, Any]:
        return {
            "success": round(100 * fmean(each.is_success for each in self.episodes), 1),
            "reward": round(fmean(each.reward for each in self.episodes), 2),
            "turns_with_slips": self.turns_with_slips,
            "turns_improved": len(self.lessons),
            "costs": {kind.value: round(cost, 1) for kind, cost in self.costs.items()},
        }

    def draw(self, count: int, seed: Sequence[int]) -> list[Row]:
        """Each lesson as often as its share of the gain. Systematic sampling is off from that by less than one."""
        if not self.lessons:
            return []
        random = np.random.default_rng(seed)
        gains = np.cumsum([each.gain for each in self.lessons])
        places = np.searchsorted(gains, gains[-1] * (np.arange(count) + random.random()) / count)
        return [self.lessons[place].row for place in random.permutation(places)]


class Practice:
    """Each round is played with the weights that `t5` has by then."""

    def __init__(
        self, t5: Any, prompter: Prompter, manifest: Manifest, database: Database, stage: Stage, tries: int
    ) -> None:
        self._manifest = manifest
        self._t5 = t5
        self._prompter = prompter
        self._database = database
        self._stage = stage
        self._tries = tries

    def round(self, seed: int, dialogues: int, earlier: Sequence[Round]) -> Round:
        """Its conversations are none that `simulate` holds, whatever the seeds."""
        vocabulary = self._manifest.vocabulary
        self._t5.eval()
        with TemporaryDirectory(prefix="pptod-") as name:
            # The served back end plays: it is the policy that counts, and on a CPU several times as fast.
            save_weights(self._t5, Path(name))
            decoder = load_decoder(Path(name), vocabulary, device=str(self._t5.device), cache=Path(name))
            assistant = Assistant(DialogueModel(self._prompter, decoder, self._manifest), self._database)
            assistant.model.drop_acts()
            episodes, moments = self._play(assistant, f"practice-{seed}-{len(earlier)}", dialogues)
            costs = slip_costs([*(episode for each in earlier for episode in each.episodes), *episodes])
            lessons = Explorer(self._t5, decoder, assistant, vocabulary, costs).lessons(moments, self._tries)
        return Round(episodes=episodes, costs=costs, turns_with_slips=len(moments), lessons=lessons)

    def _play(self, assistant: Assistant, seed: str, dialogues: int) -> tuple[list[Episode], list[Moment]]:
        conversations = [self._stage.begin(seed, number) for number in range(dialogues)]
        episodes, moments = [], []
        for verdict in self._stage.hold(assistant, conversations, _BATCH):
            turns = list(slipped_turns(conversations[verdict.transcript.number], assistant))
            episodes.append(Episode.of(verdict, sum((found for _, found in turns), Counter())))
            moments += [moment for moment, _ in turns]
        return episodes, moments


def slipped_turns(conversation: Conversation, assistant: Assistant) -> Iterator[tuple[Moment, Counter[Slip]]]:
    """While the assistant stays in a wrong domain, all that follows is the cost of the slip that took it there."""
    is_astray = False
    for understood, exchange in zip(conversation.understood, conversation.exchanges, strict=True):
        moment = Moment(understood, exchange.said.message, exchange.said.is_partial)
        is_astray = is_astray and understood.session.topic != moment.message.domain
        if not is_astray and (found := moment.slips(assistant)):
            is_astray = Slip.WRONG_DOMAIN in found
            yield moment, found
