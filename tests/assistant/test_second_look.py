import pytest

from pptod.assistant.model import Understanding
from pptod.assistant.second_look import unread


def reading(talk, *updates):
    """Each reading gives the next update. Returns the contexts that were read."""
    read, waiting = [], list(updates)

    def understand(contexts, _):
        read.extend(contexts)
        notation = talk.model.prompter.notation
        return [Understanding(None, notation.read_update(waiting.pop(0), each)) for each in contexts]

    talk.model.understand = understand
    return read


def test_a_sentence_with_a_skipped_value_is_read_again_with_the_new_state(talk):
    read = reading(talk, "inn: area = north | |", "inn: time = 15:00 | |")
    assert talk("An inn in the north. We get there by 15:00.").state == {"inn": {"area": "north", "time": "15:00"}}
    assert (read[1].history, read[1].previous) == (("We get there by 15:00.",), {"inn": {"area": "north"}})


@pytest.mark.parametrize(
    "second",
    ["inn: parking = yes | |", "inn: price = 50 | |", "inn: customer = 15:00 | |", "inn: area = none | | restart"],
)
def test_a_second_look_gives_the_skipped_value_or_nothing(talk, second):
    reading(talk, "inn: area = north | |", second)
    assert talk("An inn in the north. We get there by 15:00.").state == {"inn": {"area": "north"}}


@pytest.mark.parametrize(
    ("message", "update"),
    [
        ("In the north, by 15:00", "inn: area = north; time = 15:00 | |"),
        ("What is 2 and 2?", "inn: | | off topic"),
        ("I like that one", "inn: | |"),
    ],
)
def test_a_message_with_no_skipped_value_is_read_once(talk, message, update):
    read = reading(talk, update)
    talk(message)
    assert len(read) == 1


@pytest.mark.parametrize(
    ("sentence", "price"),
    [
        ("I can pay 70 euros.", "70"),
        ("Keep it under 70.", "70"),
        ("I have 70 bags.", None),
        ("Room for 70 bags?", None),
        ("My father is 70.", None),
    ],
)
def test_a_second_look_takes_no_amount_from_a_sentence_about_something_else(talk, sentence, price):
    reading(talk, "inn: area = north | |", "inn: price = 70 | |")
    assert talk(f"An inn in the north. {sentence}").state["inn"].get("price") == price


def test_a_long_message_gets_two_more_looks(talk):
    read = reading(talk, *["inn: | |"] * 3)
    talk(" ".join(f"Bus {number} was late." for number in range(2, 150)))
    assert [each.history[-1] for each in read[1:]] == ["Bus 2 was late.", "Bus 3 was late."]


@pytest.mark.parametrize(
    ("text", "values", "skipped"),
    [
        ("Two nights, under two euros", {"price": "2"}, ["2"]),
        ("At 09:30 for forty", {"time": "9:30"}, ["40"]),
        ("The gull house in the south", {"name": "gull house"}, ["south"]),
        ("The Copper Kettle", {"name": "coper kettle"}, []),
        ("Under 0 euros", {}, ["0"]),
    ],
)
def test_values_are_unread_however_they_are_spelt(talk, text, values, skipped):
    assert unread(text, "inn", values, talk.assistant.database) == skipped
