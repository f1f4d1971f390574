"""GCN-SeA's network: three graph encoders, attention over them in sequence, an aggregator and a GRU decoder."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from pptod.baselines.gcn_sea.batches import AGES, Graphs
from pptod.baselines.layers import BiRNN, pad, regroup
from pptod.baselines.words import END, START

_LONGEST_REPLY = 80


class GraphConvolution(nn.Module):
    """A node hears itself, and the mean of its neighbours along the edges and against them, each by its own weights."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.messages = nn.Linear(size, 3 * size)
        self.gates = nn.Linear(size, 3)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        gated = self.messages(nodes).unflatten(1, (3, -1)) * self.gates(nodes).sigmoid()[:, :, None]
        heard, along, against = gated.unbind(1)
        for messages, (senders, receivers) in ((along, edges), (against, edges.flip(0))):
            shares = 1 / torch.bincount(receivers)[receivers, None]
            heard = heard.index_add(0, receivers, messages.index_select(0, senders) * shares)
        return heard.relu()


class Encoder(nn.Module):
    """A BiLSTM over each graph's words, if it has one, and then the graph convolutions."""

    def __init__(self, size: int, hops: int, rnn: bool) -> None:
        super().__init__()
        self.rnn = BiRNN(nn.LSTM, size, size // 2) if rnn else None
        self.hops = nn.ModuleList(GraphConvolution(size) for _ in range(hops))

    def forward(self, words: Tensor, graphs: Graphs) -> Tensor:
        """Residual, so that a node still holds its own word for the decoder to say."""
        nodes = words
        if self.rnn is not None:
            padded, mask = regroup(words, graphs.sizes)
            nodes = words + self.rnn(padded, mask)[0][mask]
        for hop in self.hops:
            nodes = nodes + hop(nodes, graphs.edges)
        return nodes


class Memory(NamedTuple):
    nodes: Tensor  # [nodes, size]
    ages: Tensor  # [turns, nodes]

    def of(self, turns: Tensor | slice) -> Memory:
        return Memory(self.nodes, self.ages[turns])

    def mean(self, oldest: int) -> Tensor:
        seen = (self.ages > 0) & (self.ages <= oldest)
        return (seen / seen.sum(1, keepdim=True)) @ self.nodes


class Attention(nn.Module):
    """Scores a node by its content and by how far back it lies."""

    def __init__(self, cues: int, size: int) -> None:
        super().__init__()
        self.asking = nn.Linear(cues * size, size + AGES)

    def forward(self, cue: Tensor, memory: Memory) -> Tensor:
        content, ages = self.asking(cue).split([memory.nodes.size(1), AGES], 1)
        by_age = nn.functional.pad(ages, (1, 0), value=-inf).gather(1, memory.ages)
        return torch.addmm(by_age, content, memory.nodes.T, alpha=1 / sqrt(content.size(1))).softmax(1) @ memory.nodes


class SequentialAttention(nn.Module):
    """The query is read first, the history in its light, and the triples in the light of both."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query, self.history, self.knowledge = (Attention(cues, size) for cues in (1, 2, 3))
        self.aggregator = nn.Linear(4 * size, 2)

    def forward(self, state: Tensor, memories: Sequence[Memory]) -> Tensor:
        """[turns, 2 * size]: what the query says, and the aggregator's weighted sum of history and triples."""
        query = self.query(state, memories[0])
        history = self.history(torch.cat([state, query], 1), memories[1])
        knowledge = self.knowledge(torch.cat([state, query, history], 1), memories[2])
        weights = self.aggregator(torch.cat([state, query, history, knowledge], 1)).sigmoid()
        return torch.cat([query, weights[:, :1] * history + weights[:, 1:] * knowledge], 1)


class Network(nn.Module):
    def __init__(self, words: int, size: int, hops: int, rnn: bool, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, size)
        self.tags = nn.Embedding(words, size)
        nn.init.normal_(self.tags.weight, std=0.5)
        self.encoders = nn.ModuleList(Encoder(size, hops, has_rnn) for has_rnn in (rnn, rnn, False))
        # Forwards only, so that one pass serves every turn of a dialogue and shows none of them a later utterance.
        self.across = nn.LSTM(size, size, batch_first=True) if rnn else None
        self.start = nn.Linear(4 * size, size)
        self.attention = SequentialAttention(size)
        self.decoder = nn.GRUCell(3 * size, size)
        self.output = nn.Linear(3 * size, size + 2)
        self.bias = nn.Parameter(torch.zeros(words))
        self.dropout = nn.Dropout(dropout)

    def forward(self, inputs: Sequence[Graphs], replies: Sequence[Sequence[int] | None]) -> Tensor:
        """The loss of each word of the replies, one for each turn. A step works only on those that have not ended."""
        state, memories = self._encode(inputs)
        targets = {turn: [START, *words, END] for turn, words in enumerate(replies) if words is not None}
        turns = sorted(targets, key=lambda turn: -len(targets[turn]))
        padded, mask = pad([targets[turn] for turn in turns], state.device)
        before, expected = (
            pack_padded_sequence(words, mask.sum(1).cpu() - 1, batch_first=True) for words in (padded, padded[:, 1:])
        )
        order = torch.tensor(turns, device=state.device)
        state, memories = state[order], [memory.of(order) for memory in memories]
        read, steps = self.attention(state, memories), []
        for words in self.dropout(self.embedding(before.data)).split(before.batch_sizes.tolist()):
            going = slice(len(words))
            state, read = self._step(words, state[going], read[going], [memory.of(going) for memory in memories])
            steps.append(torch.cat([state, read], 1))
        return nn.functional.cross_entropy(self._logits(torch.cat(steps)), expected.data, reduction="none")

    def generate(self, inputs: Sequence[Graphs]) -> list[list[int]]:
        """Greedily, a reply for each turn."""
        state, memories = self._encode(inputs)
        read = self.attention(state, memories)
        turns = torch.arange(len(state), device=state.device)
        replies = turns.new_full((len(state), _LONGEST_REPLY + 1), END)
        words = torch.full_like(turns, START)
        for position in range(_LONGEST_REPLY):
            state, read = self._step(self.embedding(words), state, read, [memory.of(turns) for memory in memories])
            words = END + self._logits(torch.cat([state, read], 1))[:, END:].argmax(1)  # no other mark is said
            replies[turns, position] = words
            going = words != END
            if not going.any():
                break
            turns, words, state, read = turns[going], words[going], state[going], read[going]
        return [reply[: reply.index(END)] for reply in replies.tolist()]

    def _encode(self, inputs: Sequence[Graphs]) -> tuple[Tensor, list[Memory]]:
        """The decoder's first state, and the query's, the history's and the triples' nodes."""
        query, history, knowledge = memories = [
            Memory(encoder(self.dropout(self.embedding(each.words) + self.tags(each.tags)), each), each.ages)
            for encoder, each in zip(self.encoders, inputs, strict=True)
        ]
        if self.across is None:
            so_far = history.mean(AGES)
        else:
            said = torch.segment_reduce(history.nodes, "mean", lengths=history.ages.new_tensor(inputs[1].sizes))
            padded, mask = regroup(said, inputs[1].counts)
            so_far = self.across(padded)[0][mask][inputs[1].newest]
        summary = torch.cat([query.mean(1), history.mean(1), so_far, knowledge.mean(1)], 1)
        return self.start(self.dropout(summary)).tanh(), memories

    def _step(self, words: Tensor, state: Tensor, read: Tensor, memories: Sequence[Memory]) -> tuple[Tensor, Tensor]:
        state = self.decoder(torch.cat([words, read], 1), state)
        return state, self.attention(state, memories)

    def _logits(self, steps: Tensor) -> Tensor:
        """Against the embeddings, with a gated short cut for what was read, so that an attended rare name is said."""
        size = self.embedding.embedding_dim
        own, gates = self.output(self.dropout(steps)).split([size, 2], 1)
        read = (steps[:, size:].unflatten(1, (2, size)) * gates.sigmoid()[:, :, None]).sum(1)
        return nn.functional.linear((own + read) / sqrt(size), self.embedding.weight, self.bias)
