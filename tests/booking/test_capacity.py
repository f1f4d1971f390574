from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest


def test_of_32_who_race_for_the_last_place_one_gets_it(office, url):
    # Each has a store of its own, as a process would, so only the database can put them in order.
    offices, start = [office(url, capacity=1) for _ in range(32)], Barrier(32)

    def race(number):
        start.wait()
        return offices[number].book(str(number), people="1").status

    with ThreadPoolExecutor(32) as pool:
        assert Counter(pool.map(race, range(32))) == {"confirmed": 1, "failed": 31}
    assert Counter(offices[0].statuses().values())["confirmed"] == 1


def test_people_are_counted_per_row_date_and_time(office, url):
    book = office(url, capacity=5).book
    book("a", people="3")
    too_many = book("b", people="3")
    assert (too_many.status, too_many.slot, too_many.left, too_many.reference) == ("failed", "people", 2, None)
    assert book("c", people="2").status == "confirmed"
    full = book("d", people="1")
    assert (full.status, full.slot, full.left) == ("failed", "time", 0)
    elsewhere = [book("e", time="19:00"), book("f", date="2031-05-10"), book("g", {"name": "Pine"})]
    assert [each.status for each in elsewhere] == ["confirmed"] * 3


def test_the_long_form_says_what_is_counted_and_per_what(office):
    book = office(capacity={"places": 2, "counts": "bookings", "per": "date"}).book
    outcomes = [book(str(hour), people="9", time=f"{hour}:00") for hour in (10, 11, 12)]
    assert [(each.status, each.slot) for each in outcomes] == [("confirmed", None)] * 2 + [("failed", "date")]


@pytest.mark.parametrize(
    ("cell", "status"), [("2", "confirmed"), ("1", "failed"), ("closed", "failed"), (None, "confirmed")]
)
def test_a_column_gives_each_row_its_places(office, cell, status):
    row = {"name": "Birch"} | ({"benches": cell} if cell else {})
    assert office(capacity="benches").book("a", row).status == status


def test_bookings_made_before_there_was_a_capacity_count_and_a_cancelled_one_does_not(office):
    office().book("a", {"name": "Birch", "price": "10"})
    limited = office(capacity=2)
    assert limited.book("b", {"name": "Birch", "price": "12"}).status == "failed"
    limited.cancel("a")
    assert limited.book("c").status == "confirmed"


def test_a_negative_number_frees_no_places(office):
    book = office(capacity=2).book
    book("a", people="-5")
    assert book("b", people="2").left == 1


def test_a_change_may_use_its_own_places_and_a_refused_one_keeps_them(office, url):
    opened = office(url, capacity=4)
    opened.book("a", people="3")
    assert opened.book("b", replaces=("a",), people="5").left == 4
    assert opened.book("c", replaces=("a",), people="4").status == "confirmed"
    assert opened.statuses() == {"a": "cancelled", "b": "failed", "c": "confirmed"}


def test_a_booking_is_changed_once_and_its_old_id_cancels_nothing(office):
    opened = office()
    opened.book("a")
    opened.book("b", replaces=("a",), people="3")
    assert opened.book("c", replaces=("a",), people="4").is_gone
    assert opened.cancel("a").status == "failed"
    assert opened.statuses() == {"a": "cancelled", "b": "confirmed", "c": "failed"}
