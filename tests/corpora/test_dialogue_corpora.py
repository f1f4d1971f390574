"""Each reader on a few invented records in its publisher's layout."""

import json

import pytest

from pptod.dialogue import Act, BookingStatus
from pptod.errors import InputError


def only(corpus, split="train"):
    (dialogue,) = corpus.dialogues(split)
    return dialogue


def beliefs(asks=(), **values):
    informs = [{"act": "inform", "slots": [[slot, value]]} for slot, value in values.items()]
    return informs + [{"act": "request", "slots": [["slot", slot]]} for slot in asks]


def test_kvret_takes_the_drivers_values_from_the_answer(opened):
    def record(*said):
        kb = {"items": [{"poi": "Quill Garage", "distance": "7 miles"}] if said else None}
        return {"dialogue": said, "scenario": {"uuid": "a", "task": {"intent": "navigate"}, "kb": kb}}

    labels = {"slots": {"poi_type": "garage "}, "requested": {"poi_type": True, "distance": True, "address": False}}
    said = [
        {"turn": "driver", "data": {"utterance": "How far is a garage?"}},
        {"turn": "assistant", "data": {"utterance": "Quill Garage is 7 miles on.", **labels}},
        {"turn": "driver", "data": {"utterance": "Ta."}},
    ]
    corpus = opened({"kvret_train_public.json": [record(), record(*said)]})
    first, last = only(corpus).turns
    assert (first.intent, first.state, first.asked) == ("navigate", {"navigate": {"poi_type": "garage"}}, ("distance",))
    assert first.template == "[poi] is [distance] on."
    assert (last.user, last.intent, last.state) == ("Ta.", None, None)
    assert corpus.skipped == {"the user says nothing": 1}


def woz(*turns):
    keys = ("system_transcript", "transcript", "belief_state")
    return [{"dialogue_idx": 0, "dialogue": [dict(zip(keys, turn, strict=True)) for turn in turns]}]


@pytest.mark.parametrize(
    ("reply", "template"),
    [
        ("Which area for welsh food?", "Which area for [food] food?"),
        ("the leek serves welsh food.", None),
        ("Would you like The Leek?", None),
        ("There are three welsh places.", None),
    ],
)
def test_woz_finds_a_reply_in_the_next_turn_and_learns_none_that_keeps_a_fact(opened, reply, template):
    said = woz(("", "Welsh food.", beliefs(food="welsh")), (reply, "Phone?", beliefs(["phone"], food="welsh")))
    first, last = only(opened({"data/woz/woz_validate_en.json": said}), "dev").turns
    assert (first.reply, first.template, first.state) == (reply, template, {"restaurant": {"food": "welsh"}})
    assert (last.reply, last.asked) == (None, ("phone",))


def test_woz_in_german_has_the_english_slots_and_no_templates(opened):
    state = beliefs(essen="walisisch", gegend="es ist egal")
    said = woz(("", "Walisisch.", state), ("Which price for welsh food?", "Egal.", state))
    turn = only(opened({"woz_train_de.json": said}, "woz_train_de.json")).turns[0]
    assert (turn.state, turn.template) == ({"restaurant": {"food": "walisisch", "area": "dontcare"}}, None)


def test_wozs_slots_list_the_values_of_its_ontology(opened):
    listed = {"informable": {"food": ["welsh ", "swiss"], "area": ["centre", "center"], "price range": ["cheap"]}}
    said = woz(("", "Welsh food.", beliefs(food="welsh")))
    corpus = opened({"data/woz/woz_train_en.json": said, "ontologies/ontology_dstc2_en.json": listed})
    values = {name: slot.values for name, slot in corpus.schema.domains["restaurant"].search.items()}
    assert values == {"food": ("welsh", "swiss"), "area": ("centre",), "price range": ("cheap",)}


def camrest():
    said = {"transcript": "Welsh, and the phone?", "slu": beliefs(["phone"], food="welsh")}
    return [{"dialogue_id": 0, "dial": [{"usr": said, "sys": {"sent": "The Leek is on 0555 123."}}]}]


def test_camrest_reads_past_its_notice_and_finds_replies_values_in_its_table(opened):
    rows = [{"name": "the leek", "food": "welsh", "phone": "0555 123"}, {"name": "bare cupboard"}]
    corpus = opened({"data/CamRest676.json": f"####\n# Notice\n{json.dumps(camrest())}", "db/CamRest.json": rows})
    (turn,) = only(corpus).turns
    assert (turn.state, turn.asked) == ({"restaurant": {"food": "welsh"}}, ("phone",))
    assert turn.template == "[name] is on [phone]."
    assert corpus.database.lookup("restaurant", {}).matches == 2


def test_camrest_without_its_table_is_refused(opened):
    with pytest.raises(InputError, match=r"Put CamRestDB\.json beside it"):
        opened({"CamRest676.json": camrest()})


def test_in_metalwoz_the_bot_speaks_first(opened):
    talks = (["Yes?", "Wake me.", "When [roughly]?", "Dawn."], ["Yes?"])
    lines = [json.dumps({"id": "a", "bot_id": "b", "domain": "WAKE_UP", "turns": turns}) for turns in talks]
    corpus = opened({"dialogues/WAKE_UP.txt": "\n".join(lines)})
    dialogue = only(corpus)
    assert dialogue.opening == "Yes?"
    assert [(turn.user, turn.template) for turn in dialogue.turns] == [("Wake me.", "When (roughly)?"), ("Dawn.", None)]
    assert corpus.skipped == {"the user says nothing": 1}


def test_msr_e2e_gathers_a_state_from_ragged_rows(opened):
    rows = [
        ("user", "Two for Moth Season.", "request(ticket;moviename=Moth Season;numberofpeople=2)"),
        ("user", '"Any time.', "inform(starttime=any time)", "request(theater)", ""),
        ("agent", "The Lumen or the Roxy?", "multiple_choice(theater={Lumen#Roxy})"),
        ("user", "Either.", "inform(theater={Lumen#Roxy})"),
        ("agent", "Booked for 2.", "inform(taskcomplete;numberofpeople=2)"),
        ("user", "Ta."),
    ]
    lines = ["\ufeffsession\tmessage\ttime\tfrom\ttext", *("\t".join(("1", "0", "noon", *row)) for row in rows)]
    first, second, third = only(opened({"movie_all.tsv": "\r\n".join(lines)})).turns
    state = {"movie": {"movie_name": "Moth Season", "number_of_people": "2", "start_time": "dontcare"}}
    assert (first.state, first.asked, second.state, third.state) == (state, ("theater",), None, state)
    assert (first.acts, first.template) == ((Act("movie", "select", ("theater",)),), "The [theater] or the [theater]?")
    assert (second.booking, second.template) == (BookingStatus.CONFIRMED, "Booked for [number_of_people].")


def test_frames_keeps_the_users_values_and_not_the_wizards(opened):
    def said(author, text, act, **values):
        known = {"dst_city": "Tromsø", "budget": "-1", "n_adults": 2, "wifi": True, "seat": "ECONOMY"}
        frame = {"frame_id": 1, "info": {key: [{"val": value, "negated": False}] for key, value in known.items()}}
        acts = [{"name": act, "args": [{"key": key, "val": value} for key, value in values.items()]}]
        return {"author": author, "text": text, "labels": {"active_frame": 1, "frames": [frame], "acts": acts}}

    turns = [
        said("user", "Two to Tromsø with wifi.", "inform", dst_city="Tromsø", budget="-1", n_adults=2, wifi=True),
        said("wizard", "The Fjord Inn, economy, 900.", "offer", name="Fjord Inn", seat="ECONOMY", price="900.0"),
        said("user", "How long?", "request", duration=None, ref=[{"frame": 1}]),
        said("wizard", "That one has gone.", "no_result"),
    ]
    first, second = only(opened({"frames.json": [{"id": "a", "turns": turns}]})).turns
    wishes = {"destination": "Tromsø", "budget": "dontcare", "adults": "2", "wifi": "yes"}
    assert first.state == second.state == {"travel": wishes}
    assert first.template == "The [name], [seat], [price]."
    assert first.acts == (Act("travel", "recommend", ("name", "seat", "price")),)
    assert (second.asked, second.matches) == (("duration",), 0)


def test_taskmaster_joins_repeated_speakers_and_mends_its_spans(opened):
    def record(identifier):
        span = {"start_index": 8, "end_index": 13, "annotations": [{"name": "ride_booking.location.to.accept"}]}
        utterances = [
            {"speaker": "ASSISTANT", "text": "Hello."},
            {"speaker": "USER", "text": "A cab."},
            {"speaker": "user", "text": "To Bergen."},
            {"speaker": "assistant", "text": "Over to Bergen.", "segments": [span]},
        ]
        return {"conversation_id": identifier, "instruction_id": "ride-booking-1", "utterances": utterances}

    files = {
        "self-dialogs.json": [*map(record, "abc")],
        "train-dev-test/dev.csv": "b,\n",
        "train-dev-test/test.csv": "c,",
    }
    corpus = opened({f"TM-1-2019/{name}": content for name, content in files.items()})
    assert [only(corpus, split).id for split in ("train", "dev", "test")] == ["a", "b", "c"]
    (turn,) = only(corpus).turns
    assert (turn.user, turn.template, turn.state) == ("A cab. To Bergen.", "Over to [location_to].", None)


@pytest.mark.parametrize(("text", "state"), [("One Cortado.", {"coffee": {"drink": "Cortado"}}), ("The usual.", None)])
def test_a_coffee_order_has_a_state_only_where_words_and_call_agree(opened, text, state):
    call = [
        {"name": "api_call", "value": "add_order_item"},
        {"name": "request", "value": '{"menu_item_id": "cortado-1"}'},
    ]
    utterances = [
        {"speaker": "user", "text": text, "annotations": call},
        {"speaker": "assistant", "text": "A cortado."},
    ]
    files = {"TM-4-2024/data/data_00.json": [{"conversation_id": "a", "vertical": "Coffee", "utterances": utterances}]}
    (turn,) = only(opened(files)).turns
    assert (turn.state, turn.template) == (state, "A [drink].")
