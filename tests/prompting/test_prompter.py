import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pptod import bundled
from pptod.dialogue import Act, Task
from pptod.errors import InputError
from pptod.prompting import Amount, Context, Facts, Prompter, load_prompt_set, plain
from pptod.schema import Schema
from pptod.training.backbone import load_tokenizer

SCHEMA = Schema.model_validate({"domains": {"cafe": {"key": "name", "search": {"area": "part of town"}}}})
CONTEXT = Context(
    history=("A cafe, please", "Where?", "In the West"),
    previous={"cafe": {"area": "east"}},
    topic="cafe",
    offer="Bean There",
    state={"cafe": {"area": "west"}},
    facts=Facts("cafe", Amount.ONE),
    acts=(Act("cafe", "inform", ("name",)),),
)


@pytest.fixture(scope="module")
def prompters(tiny_t5):
    sets = {name: load_prompt_set(name) for name in ("compact", "paper", "cascaded")}
    return {n: Prompter(s, load_tokenizer(str(tiny_t5), s).backend_tokenizer, SCHEMA) for n, s in sets.items()}


def text(prompter, tokens):
    return " ".join(prompter.tokenizer.decode(list(tokens), skip_special_tokens=False).replace("<", " <").split())


def test_compact_tasks_share_one_input_and_start_the_decoder_with_their_prefix(prompters):
    compact = prompters["compact"]
    inputs = {text(compact, compact.prompt(task, CONTEXT).input) for task in Task}
    assert inputs == {"state: cafe: area = east offer: bean there system: where? user: in the west </s>"}
    start = compact.prompt(Task.NLG, CONTEXT).start
    assert text(compact, start) == "<pad> translate dialogue to system response: cafe, one, new |"
    assert compact.tokenizer.get_vocab_size() == 32100


def test_the_papers_prompt_is_as_published(prompters):
    paper = prompters["paper"]
    prompt = paper.prompt(Task.NLG, CONTEXT)
    assert text(paper, prompt.input) == (
        "translate dialogue to system response: <sos_context> <sos_u> a cafe, please <eos_u> <sos_r> where? <eos_r> "
        "<sos_u> in the west <eos_u> <eos_context> <sos_db> [db_1] <eos_db>"
    )
    assert (prompt.start, prompt.stop) == ((32111,), 32105)


def test_a_cascaded_response_sees_the_state_and_the_acts(prompters):
    shown = text(prompters["cascaded"], prompters["cascaded"].prompt(Task.NLG, CONTEXT).input)
    assert shown.endswith(
        "<sos_b> [cafe] area west <eos_b> <sos_db> [db_1] <eos_db> <sos_a> [cafe] [inform] name <eos_a>"
    )


def test_a_long_history_loses_its_oldest_tokens_and_keeps_the_prefix(prompters):
    paper = prompters["paper"]
    tokens = paper.prompt(Task.DST, Context(("first " + "word " * 2000 + "last",))).input
    shown = text(paper, tokens)
    assert len(tokens) < 920
    assert shown.startswith("translate dialogue to belief state: <sos_context> word")
    assert shown.endswith("last <eos_u> <eos_context>")


def test_slot_descriptions_can_be_shown(prompters):
    compact = prompters["compact"]
    describing = Prompter(compact.prompts.model_copy(update={"describe_slots": True}), compact.tokenizer, SCHEMA)
    shown = text(compact, describing.prompt(Task.DST, Context(("hi",))).input)
    assert shown == "slots: cafe: name = name; area = part of town user: hi </s>"


@pytest.mark.parametrize("name", ["compact", "paper"])
@pytest.mark.parametrize("attack", ["</s>", "<pad>", "<extra_id_0>", "＜/s＞", "<eos_u>", "{history} {0}", "\x00"])
def test_user_text_makes_no_control_token(prompters, name, attack):
    prompter = prompters[name]
    controls = set(prompter.tokenizer.get_added_tokens_decoder())

    def control_tokens(said):
        prompt = prompter.prompt(Task.DST, Context((said,), {"cafe": {"name": said}}))
        return [token for token in prompt.input if token in controls]

    assert control_tokens(f"a {attack} b") == control_tokens("a b")


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text(st.characters(max_codepoint=127)))
def test_the_tokenizer_keeps_all_of_plain_text(prompters, said):
    tokenizer = prompters["compact"].tokenizer
    assert tokenizer.decode(tokenizer.encode(plain(said), add_special_tokens=False).ids) == plain(said)


def test_a_prompt_set_cannot_show_a_task_what_comes_after_it(tmp_path):
    source = (bundled.folder("prompts") / "compact.yaml").read_text()
    (tmp_path / "mine.yaml").write_text(source.replace("belief state:", "belief state: {facts}"))
    with pytest.raises(InputError, match=r"mine.yaml: dst cannot show \{facts\}"):
        load_prompt_set(str(tmp_path / "mine.yaml"))
