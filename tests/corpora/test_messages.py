import json

import pytest

from pptod.corpora import messages
from pptod.dialogue import Act
from pptod.errors import InputError


def user(content, **labels):
    return {"role": "user", "content": content, **labels}


def assistant(content, **labels):
    return {"role": "assistant", "content": content, **labels}


def line(*said):
    return json.dumps({"messages": said})


def turns_of(tmp_path, *said):
    (tmp_path / "logs.jsonl").write_text(line(*said))
    (dialogue,) = messages.read(tmp_path).dialogues("train")
    return dialogue.turns


def test_messages_pair_into_turns_whoever_speaks_first_or_twice():
    opening, turns = messages.turns_from(
        [
            {"role": "system", "content": "Be brief."},
            assistant("Welcome."),
            user("Hello.", intent="greet"),
            user("A kayak, please.", sent="09:00"),
            assistant("Certainly.", acts=[{"domain": "general", "name": "greet"}]),
            assistant("Which size?", acts=[{"domain": "boat", "name": "request", "slots": ["size"]}]),
            user("Small."),
        ],
        "here",
    )
    assert opening == "Welcome."
    assert [(turn.user, turn.reply, turn.intent, turn.acts) for turn in turns] == [
        (
            "Hello. A kayak, please.",
            "Certainly. Which size?",
            "greet",
            (Act("general", "greet"), Act("boat", "request", ("size",))),
        ),
        ("Small.", None, None, None),
    ]


def test_the_active_domain_is_the_last_whose_state_changed(tmp_path):
    boat, both = {"boat": {"size": "small"}}, {"boat": {"size": "small"}, "tent": {"berths": "2"}}
    states = [{}, boat, both, both, None, {**both, "boat": {"size": "large"}}]
    said = [message for state in states for message in (user("Hm.", state=state), assistant("Yes."))]
    assert [turn.domain for turn in turns_of(tmp_path, *said)] == ["", "boat", "tent", "tent", None, "boat"]


def test_a_given_previous_state_tells_which_domain_changed(tmp_path):
    before = {"boat": {"size": "small"}, "tent": {"berths": "2"}}
    states = [{**before, "boat": {"size": "large"}}, before]
    first, unchanged = (turns_of(tmp_path, user("Hm.", state=state, previous_state=before))[0] for state in states)
    assert (first.domain, first.previous, unchanged.domain) == ("boat", before, "tent")


def test_a_withdrawn_value_or_an_opening_wish_makes_its_domain_active(tmp_path):
    both = {"boat": {"size": "small", "hull": "steel"}, "tent": {"berths": "2"}}
    said = [("I want to go sailing.", {}), ("Both.", both), ("Forget the hull.", {**both, "boat": {"size": "small"}})]
    turns = turns_of(tmp_path, *(each for text, state in said for each in (user(text, state=state), assistant("Yes."))))
    assert [turn.domain for turn in turns] == ["boat", "tent", "boat"]


def test_a_reply_of_weight_zero_is_history_and_no_example(tmp_path):
    (turn,) = turns_of(tmp_path, user("Hi"), assistant("Wrong.", weight=0, acts=[{"domain": "a", "name": "bye"}]))
    assert (turn.reply, turn.template, turn.acts) == ("Wrong.", None, None)


def test_tool_calls_and_content_parts_of_a_chat_api_are_read(tmp_path):
    (turn,) = turns_of(
        tmp_path,
        user([{"type": "text", "text": "This one?"}, {"type": "image_url"}]),
        assistant(None, tool_calls=[]),
        {"role": "tool", "content": "{}"},
        assistant("It is free."),
    )
    assert (turn.user, turn.reply) == ("This one?", "It is free.")


def test_the_schema_holds_every_slot_of_the_states(tmp_path):
    (turn,) = turns_of(tmp_path, user("Two, dry.", state={"tent": {"berths": 2, "dry": True}, "boat": {}}))
    assert turn.state == {"tent": {"berths": "2", "dry": "yes"}}
    domains = messages.read(tmp_path).schema.domains
    assert {name: list(domain.search) for name, domain in domains.items()} == {"tent": ["berths", "dry"]}


def test_only_whole_values_become_placeholders(tmp_path):
    (turn,) = turns_of(
        tmp_path,
        user("A green one for 2.", state={"tent": {"berths": "2", "colour": "green"}}),
        assistant("Green [new], sleeps 2, from 2:20 at Evergreen for 4.2."),
    )
    assert turn.template == "[colour] (new), sleeps [berths], from 2:20 at Evergreen for 4.2."


def test_file_names_give_the_splits(tmp_path):
    for name in ("march", "train", "validation", "test"):
        (tmp_path / f"{name}.jsonl").write_text(line(user(name)))
    corpus = messages.read(tmp_path)
    assert {split: [each.turns[0].user for each in corpus.dialogues(split)] for split in corpus.splits} == {
        "train": ["march", "train"],
        "dev": ["validation"],
        "test": ["test"],
    }


def test_the_case_of_a_role_or_a_suffix_does_not_matter(opened):
    corpus = opened({"LOGS.JSONL": line({"role": "USER", "content": "Hi"}, {"role": "Assistant", "content": "Yes?"})})
    assert [(turn.user, turn.reply) for turn in next(corpus.dialogues("train")).turns] == [("Hi", "Yes?")]


def test_a_file_saved_on_windows_reads_alike(tmp_path):
    file = tmp_path / "logs.jsonl"
    file.write_text(f"\n{line(user('One'))}\n\n{line(user('Two'))}\n", encoding="utf-8-sig", newline="\r\n")
    assert [each.turns[0].user for each in messages.read(file).dialogues("train")] == ["One", "Two"]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (b'{"messages": [', "not valid JSON"),
        (b'{"messages": "caf\xe9"}', "not UTF-8"),
        (b"[]", "not a dialogue"),
        (line(assistant("Hello?")).encode(), 'no message has the role "user"'),
        (line({"role": "clerk", "content": "Hi"}).encode(), "messages.0.role"),
        (line(user("Hi", state={"tent": ["green"]})).encode(), "messages.0.state.tent"),
        (line(user("Hi"), assistant("Hi", state={})).encode(), "belong on a user message"),
        (line(user("Hi", acts=[])).encode(), "belong on an assistant message"),
    ],
)
def test_a_bad_line_is_named_before_any_dialogue_is_used(tmp_path, bad, complaint):
    file = tmp_path / "logs.jsonl"
    file.write_bytes(line(user("Fine")).encode() + b"\n\n" + bad)
    with pytest.raises(InputError, match=f"logs.jsonl, line 3.*{complaint}"):
        messages.read(file)


def test_an_empty_file_is_refused(tmp_path):
    (tmp_path / "logs.jsonl").touch()
    with pytest.raises(InputError, match="holds no dialogue"):
        messages.read(tmp_path)


def test_a_folder_with_a_domain_file_is_left_to_its_own_reader(tmp_path):
    (tmp_path / "dialogues.jsonl").touch()
    assert messages.recognises(tmp_path)
    (tmp_path / "domain.yaml").touch()
    assert not messages.recognises(tmp_path)


def test_real_logs_are_read_whole(corpora):
    assert sum(1 for _ in messages.read(corpora("multiwoz-logs")).dialogues("train")) == 2683
