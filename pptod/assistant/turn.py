"""The turn. The one that is scored is the one that is served."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path
from time import perf_counter

from pptod.assistant import wording
from pptod.assistant.asides import aside, is_empty
from pptod.assistant.bare_answers import with_bare_answer
from pptod.assistant.booking_reply import booking_reply
from pptod.assistant.changes import follow_change
from pptod.assistant.cues import reread
from pptod.assistant.desk import Action, Desk
from pptod.assistant.facts import after_booking, asks_to_book, gather_facts, last_named
from pptod.assistant.given_names import with_given_name
from pptod.assistant.grounding import Evidence
from pptod.assistant.limits import out_of_bounds, refuse
from pptod.assistant.model import DialogueModel, Memories, Speech, Understanding
from pptod.assistant.named_rows import with_named_row
from pptod.assistant.named_values import with_named_values
from pptod.assistant.notices import notices, reminders, undecided
from pptod.assistant.reply import Reply, compose, takes_leave
from pptod.assistant.result import Result
from pptod.assistant.search import search
from pptod.assistant.second_look import completed, second_looks
from pptod.assistant.session import Session, check_message
from pptod.assistant.tracker import UTTERANCES, StandIn, Tracker
from pptod.assistant.tracking import Heard, track
from pptod.assistant.two_requests import halves, joined
from pptod.booking import BookingBackend, DryBackend, Store, open_backend
from pptod.checkpoint import read_checkpoint
from pptod.corpora import OUT_OF_SCOPE, domain_folder
from pptod.database import Database
from pptod.decoding import Backend, load_decoder
from pptod.dialogue import Act, BookingStatus, Move, State, Task, Update, difference
from pptod.errors import InputError
from pptod.prompting import Context, Prompter

_PATIENCE = 3  # misunderstood turns in a row before a hand-off


@dataclass(frozen=True)
class Understood:
    """A message as the model read it."""

    session: Session
    context: Context
    understanding: Understanding
    memories: Memories  # of its whole batch
    timings: dict[str, float]


@dataclass(frozen=True)
class Plan:
    """A turn whose facts are settled and whose reply is not yet worded."""

    understood: Understood
    session: Session
    context: Context
    heard: Heard
    evidence: Evidence
    action: Action
    fixed: Reply | None  # where code writes the reply
    notices: list[wording.Sentence]  # stand before the reply
    is_misunderstood: bool
    timings: dict[str, float]


class Assistant:
    """Keeps no conversation: each turn takes a session and returns a new one. Without a back end, bookings are dry."""

    def __init__(
        self,
        model: DialogueModel,
        database: Database,
        backend: BookingBackend | None = None,
        tracker: Tracker | None = None,
    ) -> None:
        self.model = model
        self.database = database
        self._desk = Desk(database.schema, backend or DryBackend(database.schema))
        self._stand_in = StandIn(tracker, database.schema) if tracker else None

    @property
    def tracks(self) -> bool:
        return Task.DST in self.model.tasks or self._stand_in is not None

    def respond(self, messages: Sequence[tuple[Session, str]]) -> list[Result]:
        """One turn of each conversation, in a batch."""
        self.database.refresh()
        return self.speak([self.plan(each) for each in self.understand(messages)])

    def understand(self, messages: Sequence[tuple[Session, str]]) -> list[Understood]:
        """The model reads a batch of messages."""
        started = perf_counter()
        sessions = [self._open(session, text) for session, text in messages]
        window = self.model.prompter.prompts.history.utterances
        contexts = [
            Context(tuple(each.history[-window:]), each.state, each.topic, each.thread(each.topic).mentioned)
            for each in sessions
        ]
        memories: Memories = {}
        understandings = self._in_halves(contexts, self.model.understand(contexts, memories))
        updates = [each.update for each in understandings]
        if self._stand_in:
            updates = self._stand_in.updates(sessions, updates)
        elif self.model.reads_state:
            updates = self._looked_over(contexts, updates)
        understandings = [replace(each, update=new) for each, new in zip(understandings, updates, strict=True)]
        timings = {"understand": _since(started)}
        return [Understood(*each, memories, timings) for each in zip(sessions, contexts, understandings, strict=True)]

    def plan(self, understood: Understood) -> Plan:
        """Matches values, looks up and books, for one conversation. It may block, and may run in any thread."""
        started, schema = perf_counter(), self.database.schema
        session, intent = understood.session.model_copy(deep=True), understood.understanding.intent
        asked, session.question = session.question, None
        news = self._desk.catch_up(session, asked)
        asked, update = None if news else asked, understood.understanding.update
        before, update = session.state, reread(update, session, asked, schema)
        if not asked and Move.CANCEL not in (update.moves or ()):
            update = with_given_name(with_bare_answer(update, session, self.database), session, self.database)
        update = with_named_values(with_named_row(update, session, self.database), session, self.database)
        # A tracker that has no words for "yes" or "thanks" says nothing of many a good message.
        is_lost = self.model.prompter.notation.has_moves and bool(schema.domains) and is_empty(update, session.topic)
        if is_lost and intent == OUT_OF_SCOPE and not asked:
            update = replace(update, moves=(Move.OFF_TOPIC,))
        heard = track(session, update, self.database)
        follow_change(session, heard, self.database)
        name = session.topic
        domain, thread = wording.speaker(schema, name), session.thread(name)
        breaches = refuse(session, heard, before, self.database)
        found = search(session, heard, self.database)

        resumed = self._desk.resume(session, asked)
        fixed = None if resumed else aside(session, heard, found, breaches, self.database)
        if breaches and not resumed:
            thread.wanted = thread.wanted or asks_to_book(domain, heard.changes, heard.moves)
        action = resumed or (Action() if fixed else self._desk.attend(session, heard, found, asked))
        session.question = action.question

        values = session.state.get(name, {})
        facts = gather_facts(
            name,
            domain,
            values,
            matches=found.matches,
            row=found.row,
            named=thread.named,
            asked=heard.asked,
            wanted=thread.wanted,
            booking=action.tried.outcome.status if action.tried else None,
        )
        context = replace(understood.context, intent=intent, state=session.state, facts=facts)
        outcome = next((each.outcome for each in reversed(session.standing(name))), None)
        evidence = Evidence(self.database, domain, facts, values, found, outcome, thread.wanted and domain.confirm)
        fixed = fixed or booking_reply(action, evidence, session)
        is_lost = (
            is_lost and intent in (None, OUT_OF_SCOPE) and not (action.is_unchanged or action.tried or heard.changes)
        )
        timings = understood.timings | {"plan": _since(started)}
        first = notices(session, before, heard, news, schema)
        return Plan(understood, session, context, heard, evidence, action, fixed, first, is_lost, timings)

    def speak(self, plans: Sequence[Plan]) -> list[Result]:
        """The model words a batch of replies. The plans may stem from different batches."""
        started = perf_counter()
        batches = {id(plan.understood.memories): plan.understood.memories for plan in plans}
        memories = {tokens: memory for batch in batches.values() for tokens, memory in batch.items()}
        speeches = iter(self.model.speak([plan.context for plan in plans if not plan.fixed], memories))
        return [self._close(plan, Speech() if plan.fixed else next(speeches), started) for plan in plans]

    def correct(self, session: Session, state: State) -> Session:
        """The session with a state that staff typed. An open question is dropped: it listed the old values."""
        schema, place = self.database.schema, "The state"
        session.check(schema)
        typed = domain_folder.typed_state(state, self.database, place)
        for name, values in typed.items():
            for breach in out_of_bounds(schema.domains[name], values):
                raise InputError(f"{place}: {values[breach.slot]!r} is outside `min` and `max` of {breach.slot!r}.")
        corrected = session.model_copy(deep=True)
        changed = [name for name in difference(session.state, typed) if name in typed]
        if changed and session.topic not in changed:
            corrected.topic = changed[0]
        corrected.state, corrected.question, corrected.misunderstood = typed, None, 0
        return corrected

    def _in_halves(self, contexts: Sequence[Context], wholes: Sequence[Understanding]) -> list[Understanding]:
        split = {
            index: pair
            for index, (context, whole) in enumerate(zip(contexts, wholes, strict=True))
            if (pair := halves(context, whole.update, self.database.schema))
        }
        read = self.model.understand([half for pair in split.values() for half in pair], {}) if split else []
        results = list(wholes)
        for index, (first, second) in zip(split, batched(read, 2, strict=True), strict=True):
            update = joined(wholes[index].update, first.update, second.update, contexts[index].topic)
            results[index] = replace(wholes[index], update=update)
        return results

    def _looked_over(self, contexts: Sequence[Context], updates: Sequence[Update]) -> list[Update]:
        results = list(updates)
        looks = [
            (index, look)
            for index, (context, update) in enumerate(zip(contexts, updates, strict=True))
            for look in second_looks(context, update, self.database)
        ]
        read = self.model.understand([look for _, look in looks], {}) if looks else []
        for (index, look), seen in zip(looks, read, strict=True):
            results[index] = completed(results[index], look, seen.update, self.database)
        return results

    def _open(self, session: Session, text: str) -> Session:
        check_message(text)
        session.check(self.database.schema)
        session = session.model_copy(deep=True)
        if any(each.book and not each.confirm for each in self.database.schema.domains.values()):
            session.add_salt()  # any message may book, and may be sent twice
        named = session.named
        if named is None and session.history:
            named = last_named(self.database, session.topic, session.history[-1])
        if named:
            session.thread(session.topic).mentioned = named
        kept = max(self.model.prompter.prompts.history.utterances, UTTERANCES if self._stand_in else 0)
        session.history = [*session.history, text][-kept:]
        return session

    def _close(self, plan: Plan, speech: Speech, started: float) -> Result:
        session, evidence = plan.session, plan.evidence
        name, state, found = session.topic, session.state, evidence.found
        reply = plan.fixed or compose(speech.template, evidence, plan.heard)
        is_lost = plan.is_misunderstood or reply.is_at_a_loss or _goes_in_circles(plan, reply)
        session.misunderstood = session.misunderstood + 1 if is_lost and not plan.notices else 0
        if handoff := Move.HUMAN in plan.heard.moves or session.misunderstood >= _PATIENCE:
            open_ends = reminders(undecided(session), self.database.schema)
            reply = Reply([*open_ends, wording.say(evidence.domain, "handoff")], "handoff")
            session.misunderstood, session.question = 0, None
        whole = wording.joined(*dict.fromkeys((*plan.notices, *reply.sentences)))

        session.history.append(whole.text)
        thread, key, session.named = session.thread(name), evidence.domain.key or "", ""
        # A reminder of an earlier booking has the same placeholder, for another row.
        if found.row and f"[{key}]" in whole.template and found.row[key] in whole.text:
            thread.offer, thread.named = found.row, True
            session.named = found.row[key] if key in evidence.domain.tracked else ""
        if evidence.facts.booking == BookingStatus.CONFIRMED:
            session.state = after_booking(state, name, evidence.domain)
        return Result(
            response=whole.text,
            template=whole.template,
            intent=plan.context.intent,
            confidence=plan.understood.understanding.confidence,
            acts=(Act(name, reply.act),) if reply.act else speech.acts,
            state=state,
            changes=difference(plan.understood.session.state, state),
            asked=plan.heard.asked,
            moves=tuple(move for move in Move if move in plan.heard.moves),
            sureness=plan.understood.understanding.sureness,
            domain=name,
            matches=found.matches,
            entity=found.row,
            rows=found.rows,
            booking=plan.action.tried.outcome if plan.action.tried else None,
            handoff=handoff,
            session=session,
            timings=plan.timings | {"speak": _since(started)},
        )


def _goes_in_circles(plan: Plan, reply: Reply) -> bool:
    """Whether the reply only repeats the one before, whatever the tracker believes that it heard."""
    heard, [*before, _] = plan.heard, plan.session.history
    if heard.changes or heard.asked or takes_leave(heard) or plan.evidence.facts.booking == BookingStatus.CONFIRMED:
        return False
    return bool(before) and before[-1].endswith(wording.joined(*reply.sentences).text)


def _since(started: float) -> float:
    return round(1000 * (perf_counter() - started), 2)


def load_assistant(
    folder: Path,
    domain: Path | None = None,
    backend: Backend = "auto",
    device: str | None = None,
    store: Store | None = None,
    tracker: Tracker | None = None,
) -> Assistant:
    """With no `store`, bookings are dry. A function or a webhook is taken only from `domain`, the caller's own file."""
    checkpoint = read_checkpoint(folder, domain)
    manifest, schema = checkpoint.manifest, checkpoint.database.schema
    bookings = None
    if store:
        if domain is None and (hooked := [name for name, each in schema.domains.items() if each.backend]):
            raise InputError(
                f"{folder} books {hooked[0]!r} through a function or a webhook, which a checkpoint may not run. "
                "Give your own domain.yaml, which names it: --domain FILE, or domain= in the pipeline."
            )
        source = domain or folder
        bookings = open_backend(schema, source if source.is_dir() else source.parent, store)
    prompter = Prompter(checkpoint.prompts, checkpoint.tokenizer, schema)
    decoder = load_decoder(folder, manifest.vocabulary, backend, device)
    return Assistant(DialogueModel(prompter, decoder, manifest), checkpoint.database, bookings, tracker)
