import pytest

from pptod.assistant import Session


def test_a_value_that_the_tracker_missed_is_added(talk):
    turn = talk("Somewhere south, 70 at most", "inn: price = 70 | |")
    assert turn.state == {"inn": {"area": "south", "price": "70"}}


@pytest.mark.parametrize(
    ("text", "update"),
    [
        ("I'm not keen on the south", "inn: | |"),
        ("North, south, whichever", "inn: | |"),
        ("Is it in the south?", "inn: | |"),
        ("South of what?", "inn: | area |"),
        ("How cold is the south pole?", "inn: | | off topic"),
    ],
)
def test_a_value_that_may_be_no_wish_is_left_out(talk, text, update):
    assert talk(text, update).state == {}


def test_a_value_within_another_is_left_out(talk):
    assert talk("For Ana South", "inn: customer = ana south | |").state == {"inn": {"customer": "Ana South"}}


@pytest.mark.parametrize("update", ["inn: name = gull house | | book", "inn: | | book"])
def test_the_row_that_the_user_names_is_booked_and_not_the_last_one_offered(talk, update):
    talk.session = Session(history=["An inn, please", "I have the Copper Kettle and Gull House."], topic="inn")
    assert talk("Book the Copper Kettle", update).state == {"inn": {"name": "Copper Kettle"}}


def test_a_name_that_the_tracker_garbled_gives_way_to_the_row_that_the_user_names(talk):
    talk.session = Session(history=["An inn, please", "I have the Copper Kettle and Gull House."], topic="inn")
    assert talk("Book Gull House", "inn: name = copper cottage | | book").state == {"inn": {"name": "Gull House"}}


def test_an_unknown_name_that_the_user_typed_stays(talk):
    turn = talk("Book Otter Lodge, opposite Gull House", "inn: name = otter lodge | | book")
    assert turn.state == {"inn": {"name": "Otter Lodge"}}


def test_a_row_that_the_user_turns_down_is_not_booked(talk):
    talk.session = Session(history=["An inn, please", "How about Gull House?"], topic="inn")
    turn = talk("Book that rather than the Copper Kettle", "inn: name = gull house | | book")
    assert turn.state == {"inn": {"name": "Gull House"}}


def test_a_value_under_the_wrong_slot_is_moved(talk):
    assert talk("The south, please", "inn: name = south | |").state == {"inn": {"area": "south"}}


def test_the_place_that_the_domain_covers_is_no_constraint(talk_with):
    talk = talk_with(description="inns in Whitby")
    assert talk("An inn in Whitby", "inn: area = whitby | |").state == {}
    assert talk("An inn in Filey", "inn: area = filey | |").state == {"inn": {"area": "Filey"}}


def test_dontcare_needs_words_of_indifference(talk):
    talk("North", "inn: area = north | |")
    assert talk("I want a great view", "inn: area = dontcare | |").state == {"inn": {"area": "north"}}
    assert talk("Wherever you like", "inn: area = dontcare | |").state == {"inn": {"area": "dontcare"}}


def test_a_question_is_answered_of_the_row_that_it_names(talk):
    talk.session = Session(history=["An inn, please", "I have the Copper Kettle and Gull House."], topic="inn")
    assert "0111" in talk("What is the Copper Kettle's number?", "inn: | phone |").response


def test_a_kind_that_is_called_as_the_domain_counts_only_where_it_is_the_point(talk):
    talk.use([talk.rows[0], talk.rows[1] | {"area": "inn", "price": "20"}])
    assert talk("An inn under 90", "inn: price = 90 | |").state == {"inn": {"price": "90"}}
    assert talk("An inn, please", "inn: | |").state == {"inn": {"price": "90", "area": "inn"}}


def test_a_name_and_a_category_that_were_run_together_are_parted(talk):
    turn = talk("Gull House north", "inn: name = gull house north | |")
    assert turn.state == {"inn": {"name": "Gull House", "area": "north"}}


@pytest.mark.parametrize(
    ("text", "update"), [("What about south instead?", "inn: | | off topic"), ("Is south available", "inn: | area |")]
)
def test_a_message_that_only_names_a_value_asks_for_it(talk, text, update):
    talk("North", "inn: area = north | |")
    assert talk(text, update).state == {"inn": {"area": "south"}}


@pytest.mark.parametrize("text", ["The first one, please", "No, go back to the previous one"])
def test_an_earlier_offer_can_be_taken_up(talk, text):
    talk("North", "inn: area = north | |", "How about [name]?")
    assert talk("Another one?", "inn: | | another").entity["name"] == "Gull House"
    assert talk(text, "inn: | | another").entity["name"] == "Copper Kettle"


@pytest.mark.parametrize(
    ("text", "row"),
    [("Do I need a towel?", "Copper Kettle"), ("Tell me more", "Copper Kettle"), ("Anohter inn?", "Gull House")],
)
def test_the_offer_moves_on_only_where_the_words_could_ask_for_that(talk, text, row):
    talk("North", "inn: area = north | |", "How about [name]?")
    assert talk(text, "inn: | | another").entity["name"] == row


def test_a_name_supports_no_number(talk):
    talk("Gull House", "inn: name = gull house | |", "I have [name].")
    assert "price" not in talk("Peter O'Neill", "inn: price = 1 | |").state["inn"]


def test_a_please_is_no_part_of_a_value(talk):
    assert talk("For Jo Banks pls", "inn: customer = jo banks pls | |").state == {"inn": {"customer": "Jo Banks"}}


@pytest.mark.parametrize(
    ("text", "update"),
    [
        ("With parking", "inn: area = parking | |"),
        ("Yes, an inn", "inn: area = yes | |"),
        ("It is Gull House that I want", "inn: name = gull house; area = gull | |"),
        ("Somewhere nice", "inn: area = ana diaz | |"),
    ],
)
def test_a_category_that_no_row_has_and_nobody_wished_for_is_left_out(talk, text, update):
    talk.session = Session(state={"inn": {"customer": "Ana Diaz"}}, topic="inn")
    assert "area" not in talk(text, update).state["inn"]


def test_a_value_that_two_slots_take_goes_to_the_one_still_open(talk_with):
    talk = talk_with(search={"start": "first port", "end": "last port"})
    talk.use([{"name": "Tern", "start": "Oban", "end": "Mull"}, {"name": "Skua", "start": "Mull", "end": "Oban"}])
    assert talk("Oban", "inn: | |").state == {}
    assert talk("From Oban to Mull", "inn: start = oban | |").state == {"inn": {"start": "Oban", "end": "Mull"}}


@pytest.mark.parametrize("text", ["Gull House sounds fine, book it", "Why don't we book Gull House?"])
def test_the_row_that_the_user_picks_replaces_any_other_of_the_reply(talk, text):
    talk.session = Session(history=["An inn, please", "I have the Copper Kettle and Gull House."], topic="inn")
    assert talk(text, "inn: name = copper kettle | | book").state == {"inn": {"name": "Gull House"}}


@pytest.mark.parametrize(
    ("text", "state"),
    [("The Copper Kettle sounds good", {"inn": {"name": "Copper Kettle"}}), ("Something like the Copper Kettle", {})],
)
def test_a_row_is_picked_from_the_reply_by_its_name_alone(talk, text, state):
    talk.session = Session(history=["An inn, please", "I have the Copper Kettle and Gull House."], topic="inn")
    assert talk(text, "inn: | | thanks").state == state


def test_a_garbled_copy_of_the_offer_is_that_row(talk):
    talk.session = Session(history=["An inn, please", "How about the Copper Kettle?"], topic="inn")
    assert talk("Its number?", "inn: name = copttle | phone |").state == {"inn": {"name": "Copper Kettle"}}


def test_a_rows_name_under_another_slot_is_moved(talk):
    assert talk("It's Gull House", "inn: area = gull house | |").state == {"inn": {"name": "Gull House"}}


@pytest.mark.parametrize("word", ["plaese", "inns", "uh"])
def test_an_idle_word_is_no_constraint_even_with_a_slip(talk, word):
    assert talk(f"70 at most {word}", f"inn: price = 70; area = {word} | |").state == {"inn": {"price": "70"}}


def test_a_word_that_only_begins_like_an_idle_one_stays(talk):
    assert talk("In Innsbruck", "inn: area = innsbruck | |").state == {"inn": {"area": "Innsbruck"}}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("How about a 3-star one?", {"stars": "3"}),
        ("Try for one night", {"stay": "1"}),
        ("Is it 3 stars?", None),
        ("Not 3 stars", None),
        ("At least 3 stars", None),
        ("Add 2 nights more", None),
        ("I wonder which one stays open", None),
        ("2 nights, well, 3 nights", None),
    ],
)
def test_a_missed_number_is_added_by_what_it_counts(talk_with, text, values):
    stay = {"stay": {"description": "number of nights", "type": "integer"}}
    talk = talk_with(search={"stars": {"type": "integer"}}, book=stay)
    talk.use([{"name": "Gull House", "stars": "3", "phone": "0111"}])
    assert talk(text).state.get("inn") == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Parking would be helpful", {"parking": "yes"}),
        ("It doesn't matter where, but I need parking", {"area": "dontcare", "parking": "yes"}),
        ("I don't need parking", None),
        ("I'd like a free breakfast", None),
        ("I need parking information", None),
        ("I need to know whether there's parking", None),
    ],
)
def test_a_missed_wish_for_a_feature_is_added(talk, text, values):
    assert talk(text).state.get("inn") == values


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("A minibus, please", {"cab": {"car": "minibus"}}),
        ("A people carrier, please", {"cab": {"car": "minibus"}}),
        ("A large estate, please", {"cab": {"car": "large estate"}}),
        ("Not a minibus", {}),
    ],
)
def test_without_a_table_a_listed_value_that_the_tracker_missed_is_added(talk_with, text, state):
    car = {"values": ["minibus", "estate", "large estate"], "synonyms": {"minibus": ["people carrier"]}}
    talk = talk_with(others={"cab": {"search": {"car": car}}})
    assert talk(text, "cab: | |").state == state
