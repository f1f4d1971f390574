import csv
import json

import pytest
from openpyxl import load_workbook

from pptod.cli import main


@pytest.fixture
def bookings(capsys, tmp_path):
    def run(*arguments):
        status = main(["bookings", *map(str, arguments), "--store", str(tmp_path / "store.sqlite")])
        return status, "".join(capsys.readouterr())

    return run


def test_listing_nothing_makes_no_store(bookings, tmp_path):
    assert "holds no bookings" in bookings()[1]
    assert not list(tmp_path.iterdir())


def test_bookings_are_listed_oldest_first_as_plain_text(bookings, office):
    first = office().book("a", customer="Zoë\x1b[2J\nMuñoz")
    second = office().book("b", replaces=("a",))
    _, old, new = bookings()[1].splitlines()
    assert old.startswith(f"{first.reference}     changed to {second.reference}")
    assert old.endswith("Birch (date: 2031-05-09, time: 18:00, people: 2, customer: Zoë [2J Muñoz)")
    assert new.split()[:2] == [second.reference, "confirmed"]
    listed = json.loads(bookings("--json")[1])["bookings"]
    assert [(each["id"], each["status"]) for each in listed] == [("a", "cancelled"), ("b", "confirmed")]


def test_an_export_holds_no_formula_and_keeps_leading_zeros(bookings, office, tmp_path):
    customers = ["=1+1", " @SUM(A1)", "+44 20", "007", 'Zoë, "Z"\nMuñoz']
    for customer in customers:
        office().book(customer, customer=customer)
    bookings("export", tmp_path / "out.csv")
    bookings("export", tmp_path / "out.xlsx")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [line["customer"] for line in csv.DictReader(file)] == ["'=1+1", "' @SUM(A1)", "'+44 20", *customers[3:]]
    [column] = [
        cells[1:] for cells in load_workbook(tmp_path / "out.xlsx").active.columns if cells[0].value == "customer"
    ]
    assert [(cell.value, cell.data_type) for cell in column] == [(customer, "s") for customer in customers]


def test_a_reference_cancels_however_it_is_typed(bookings, office):
    reference = office().book("a").reference
    assert bookings("cancel", f"{reference[:3]} {reference[3:]}".lower())[0] == 0
    assert office().statuses() == {"a": "cancelled"}


def test_a_changed_booking_points_to_the_new_one(bookings, office):
    old, new = office().book("a"), office().book("b", replaces=("a",))
    status, message = bookings("cancel", old.reference)
    assert (status, f"is now {new.reference}" in message) == (2, True)


def test_a_functions_booking_is_cancelled_through_it(bookings, office, tmp_path):
    (tmp_path / "hooks.py").write_text("def book(payload):\n    print(payload['action'])")
    opened = office(backend={"function": "hooks.py:book"})
    reference = opened.book("a").reference
    assert "--domain" in bookings("cancel", reference)[1]
    (tmp_path / "domain.yaml").write_text("domains: {sauna: {book: {time: t}, backend: {function: 'hooks.py:book'}}}")
    assert bookings("cancel", reference, "--domain", tmp_path)[1].splitlines()[0] == "cancel"
    assert opened.statuses() == {"a": "cancelled"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cancel"], "Say which booking"),
        (["cancel", "K7"], "no booking 'K7'"),
        (["export", "out.pdf"], ".csv or .xlsx"),
    ],
)
def test_bad_arguments_get_one_message(bookings, arguments, message):
    status, output = bookings(*arguments)
    assert (status, message in output) == (2, True)
