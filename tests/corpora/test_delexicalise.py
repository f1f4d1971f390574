import pytest

from pptod.corpora.delexicalise import Phrases, Words, replace_spans


@pytest.mark.parametrize(
    ("spans", "template"),
    [
        ([(12, 16, "day"), (0, 8, "name")], "[name] on [day]"),
        ([(0, 4, "colour"), (0, 8, "name"), (5, 11, "animal")], "[name] on Sat."),
        ([(0, 8, "name"), (0, 8, "title")], "[name] on Sat."),
        ([(3, 3, "empty"), (12, 99, "late"), (-2, 4, "early")], "Blue Owl on Sat."),
    ],
    ids=["any order", "the longer of two wins", "the first of equals wins", "spans that do not fit are ignored"],
)
def test_spans_become_placeholders(spans, template):
    assert replace_spans("Blue Owl on Sat.", spans) == template


def test_brackets_in_the_text_cannot_be_taken_for_placeholders():
    assert replace_spans("[sic] Owl", [(6, 9, "name")]) == "(sic) [name]"


def mentions(text, *values):
    return [text[start:end] for start, end, _ in Words(text).find(Phrases(values))]


def test_a_value_is_found_whatever_its_case_spacing_and_punctuation():
    assert mentions("Try Owl's Tea-Room & Bar.", "owls tearoom and bar") == ["Owl's Tea-Room & Bar"]


def test_a_value_is_never_found_inside_a_word_time_or_amount():
    assert mentions("Easter at 12:20 for 12.50", "east", "12", "20", "50") == []
