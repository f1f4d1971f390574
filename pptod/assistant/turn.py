"""The turn. The one that is scored is the one that is served."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pptod.assistant import wording
from pptod.assistant.cues import reread
from pptod.assistant.desk import Action, Desk
from pptod.assistant.facts import after_booking, gather_facts, last_named
from pptod.assistant.grounding import Evidence
from pptod.assistant.model import DialogueModel, Memories, Speech, Understanding
from pptod.assistant.reply import answers, compose, owed_slots
from pptod.assistant.search import search
from pptod.assistant.session import Session, check_message
from pptod.assistant.tracking import Heard, track
from pptod.assistant.wording import Sentence, fill
from pptod.booking import BookingBackend, DryBackend, Outcome
from pptod.checkpoint import read_checkpoint
from pptod.database import Database
from pptod.decoding import Backend, load_decoder
from pptod.dialogue import Act, BookingStatus, Move, Row, State
from pptod.prompting import Context, Prompter
from pptod.schema import Domain


@dataclass(frozen=True)
class Result:
    response: str
    template: str  # the response before its values were filled in
    intent: str | None
    acts: tuple[Act, ...]
    state: State
    domain: str
    matches: int | None
    entity: Row | None
    booking: Outcome | None  # on the turn that tried one
    session: Session


@dataclass(frozen=True)
class _Plan:
    """A turn whose facts are settled and whose reply is not yet worded."""

    session: Session
    context: Context
    heard: Heard
    evidence: Evidence
    action: Action
    fixed: tuple[str, list[Sentence]] | None  # the act and the reply, where code writes them


class Assistant:
    """Keeps no conversation: each turn takes a session and returns a new one."""

    def __init__(self, model: DialogueModel, database: Database, backend: BookingBackend | None = None) -> None:
        self.model = model
        self.database = database
        self._desk = Desk(database.schema, backend or DryBackend(database.schema))

    def respond(self, messages: Sequence[tuple[Session, str]]) -> list[Result]:
        """One turn of each conversation, in a batch."""
        sessions = [self._open(session, text) for session, text in messages]
        contexts = [
            Context(tuple(each.history), each.state, each.topic, each.thread(each.topic).mentioned) for each in sessions
        ]
        memories: Memories = {}
        understood = self.model.understand(contexts, memories)
        plans = list(map(self._plan, sessions, contexts, understood))
        speeches = iter(self.model.speak([plan.context for plan in plans if not plan.fixed], memories))
        return [self._close(plan, Speech() if plan.fixed else next(speeches)) for plan in plans]

    def _open(self, session: Session, text: str) -> Session:
        check_message(text)
        session.check(self.database.schema)
        session = session.model_copy(deep=True)
        if session.history and (name := last_named(self.database, session.topic, session.history[-1])):
            session.thread(session.topic).mentioned = name
        session.history = [*session.history, text][-self.model.prompter.prompts.history.utterances :]
        return session

    def _plan(self, session: Session, context: Context, understood: Understanding) -> _Plan:
        asked, session.question = session.question, None
        heard = track(session, reread(understood.update, session, asked, self.database.schema), self.database)
        name = session.topic
        domain, thread = self.database.schema.domains.get(name, Domain()), session.thread(name)
        values = session.state.get(name, {})
        found = search(session, heard, self.database)

        aside = wording.for_moves(heard.moves, self.database.schema)
        if heard.unclear:
            aside = wording.which(domain, heard.unclear)
        elif Move.RESTART in heard.moves and not session.state:
            aside = wording.RESTARTED
        elif found.is_last:
            aside = f"{wording.NO_OTHER} {wording.TRY_AGAIN}"
        action = Action() if aside else self._desk.attend(session, heard, found, asked)
        session.question = action.question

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
        context = replace(context, intent=understood.intent, state=session.state, facts=facts)
        outcome = next((each.outcome for each in reversed(session.standing()) if each.booking.domain == name), None)
        evidence = Evidence(self.database, domain, facts, values, found, outcome)
        fixed = ("clarify", [fill(aside, {})]) if aside else _booking_reply(action, evidence, session)
        return _Plan(session, context, heard, evidence, action, fixed)

    def _close(self, plan: _Plan, speech: Speech) -> Result:
        session, evidence = plan.session, plan.evidence
        name, state, row = session.topic, session.state, evidence.found.row
        sentences = plan.fixed[1] if plan.fixed else compose(speech.template, evidence, plan.heard)
        template = " ".join(sentence.template for sentence in sentences)
        response = " ".join(sentence.text for sentence in sentences)

        session.history.append(response)
        thread = session.thread(name)
        if row and f"[{evidence.domain.key}]" in template:
            thread.offer, thread.named = row, True
        if evidence.facts.booking == BookingStatus.CONFIRMED:
            session.state = after_booking(state, name, evidence.domain)
        return Result(
            response=response,
            template=template,
            intent=plan.context.intent,
            acts=(Act(name, plan.fixed[0]),) if plan.fixed else speech.acts,
            state=state,
            domain=name,
            matches=evidence.found.matches,
            entity=row,
            booking=plan.action.tried.outcome if plan.action.tried else None,
            session=session,
        )


def _booking_reply(action: Action, evidence: Evidence, session: Session) -> tuple[str, list[Sentence]] | None:
    """A model words only a confirmed booking, and only where the schema asks for no confirmation."""
    domain = evidence.domain
    if action.tried:
        is_confirmed = action.tried.outcome.status == BookingStatus.CONFIRMED
        if is_confirmed and not domain.confirm:
            return None
        return "book" if is_confirmed else "nobook", [
            wording.outcome_of(action.tried.booking, action.tried.outcome, domain)
        ]
    # A user who goes on to another booking, or backs out of one, may think that the last is gone.
    last = [each for each in session.standing() if each.booking.domain == evidence.facts.domain][-1:]
    reminders = [wording.reminder(each.booking, each.outcome, domain) for each in last]
    if action.question:
        question = wording.ask_to_agree(action.question, domain)
        before = reminders if action.question.action == "book" else []
        return "confirm", [*answers(evidence, owed_slots(evidence)), *before, question]
    if action.dropped == "book":
        return "reqmore", [fill(wording.NOTHING_MORE if reminders else wording.NOT_BOOKED, {}), *reminders]
    if action.dropped == "cancel":
        return "reqmore", [fill(wording.NOT_CANCELLED if session.standing() else wording.NOTHING_TO_CANCEL, {})]
    return None


def load_assistant(
    folder: Path, domain: Path | None = None, backend: Backend = "auto", device: str | None = None
) -> Assistant:
    checkpoint = read_checkpoint(folder, domain)
    manifest = checkpoint.manifest
    prompter = Prompter(checkpoint.prompts, checkpoint.tokenizer, checkpoint.database.schema)
    decoder = load_decoder(folder, manifest.vocabulary, backend, device)
    return Assistant(DialogueModel(prompter, decoder, manifest), checkpoint.database)
