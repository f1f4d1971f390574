import pytest

SEARCH = {
    "area": "part of town",
    "stars": {"description": "star rating", "type": "integer"},
    "bedrooms": {"description": "number of bedrooms", "type": "integer"},
    "size": {"description": "room for so many", "type": "integer", "match": "at_least"},
    "price": {"description": "price of a night", "type": "number", "match": "at_most"},
    "age": {"description": "youngest guest's age", "type": "integer", "match": "at_most"},
}
BOOK = {
    "people": {"description": "number of people", "type": "integer"},
    "stay": {"description": "number of nights", "type": "integer"},
}


def heard(talk_with, text, slot, figure):
    talk = talk_with(search=SEARCH, book=BOOK)
    talk.model.reads_state = False
    return talk(text, f"inn: {slot} = {figure} | |").state.get("inn", {}).get(slot)


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("My son is 4.", "stars"),
        ("My daughter is only four.", "people"),
        ("A good rating matters, my kids are 4 and 6", "stars"),
        ("We bring a 4-year-old", "people"),
        ("We last came 4 years ago", "stay"),
        ("I was told by 4 friends to come", "stars"),
        ("Something for 4 people", "price"),
        ("We'd stay 4 nights", "stars"),
        ("My flight is number 4", "people"),
        ("I have 4 bags", "people"),
    ],
)
def test_a_figure_of_something_else_is_no_amount(talk_with, text, slot):
    assert heard(talk_with, text, slot, "4") is None


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("4", "stars"),
        ("Try four instead", "stars"),
        ("4 stars, and my son is 4", "stars"),
        ("One with 4 starts", "stars"),
        ("I need 4 beds", "bedrooms"),
        ("It must hold 4 adults", "size"),
        ("My budget is 4", "price"),
        ("I have 4 dollars", "price"),
        ("My son is 4", "age"),
        ("We have 4 adults", "people"),
        ("We are 4", "people"),
        ("Make it 4 days", "stay"),
    ],
)
def test_a_figure_that_may_be_the_amount_is_the_trackers_to_read(talk_with, text, slot):
    assert heard(talk_with, text, slot, "4") == "4"
