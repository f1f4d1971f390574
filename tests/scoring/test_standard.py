import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacremoses import MosesDetokenizer, MosesTokenizer

from pptod.scoring.standard import standard_response, standard_state, standard_value


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("[value_name] or [Hotel_Name] or [name]", "NAME or NAME or NAME"),
        ("[count] [type]s and [type]-es by [leave at]", "COUNT TYPE and TYPE by TIME"),
        ("two room -s priced [pricerange] -ly", "two room priced PRICE"),
        ("Try [no_such_slot] instead", "try instead"),
        ("[id] ( the slow one ) is n't full", "TRAINID (the slow one) is n't full"),
    ],
)
def test_placeholders_become_kinds_and_the_rest_is_lower_case(response, expected):
    assert standard_response(response).split() == expected.split()


TOKENISER, DETOKENISER = MosesTokenizer("en"), MosesDetokenizer("en")
WORDS = ["no", "mr", "a", "p", "m", "4", "12", " ", " ", " ", ".", ",", "?", "!", "'s", ":"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join))
def test_bleu_sees_the_words_that_a_round_trip_through_moses_gives(text):
    words = Tokenizer13a()
    assert words(standard_response(text)) == words(DETOKENISER.detokenize(TOKENISER.tokenize(text)))


@pytest.mark.parametrize(
    ("slot", "value", "expected"),
    [
        ("leave", "9:05", "09:05"),
        ("leave", "after 7 : 30,", "07:30"),
        ("leave", "0745", "07:45"),
        ("leave", "6 a.m.", "06:00"),
        ("arrive", "by 4:20 pm", "16:20"),
        ("arrive", "2pm", "14:00"),
        ("arrive", "12:30 pm", "24:30"),
        ("arrive", "Noon", "12:00"),
        ("arrive", "soon:ish pm", "soon:ish"),
        ("name", "Salt&Vine 's", "salt and vine's"),
        ("destination", "lime house", "limehouse"),
        ("food", "English", "british"),
        ("type", "night club", "nightclub"),
        ("parking", "free", "yes"),
        ("area", "North", "North"),
    ],
)
def test_values_take_the_evaluators_spelling(slot, value, expected):
    assert standard_value(slot, value) == expected


def test_slots_are_renamed_and_an_empty_domain_stays():
    state = {"train": {"leaveAt": "8:00", "arrive by": "9:00"}, "hotel": {}}
    assert standard_state(state) == {"train": {"leave": "08:00", "arrive": "09:00"}, "hotel": {}}
