import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sql

from pptod.booking import StoreError, open_store
from pptod.errors import InputError


def test_a_store_is_made_when_it_is_first_needed(office, tmp_path):
    opened = office(str(tmp_path / "new" / "store.sqlite"))
    assert not (tmp_path / "new").exists()
    opened.book("a")
    assert office(f"sqlite:///{tmp_path}/new/store.sqlite").statuses() == {"a": "confirmed"}


def test_the_flag_wins_over_the_variable(monkeypatch, tmp_path):
    monkeypatch.setenv("PPTOD_STORE", str(tmp_path / "variable"))
    assert (open_store().file.name, open_store(str(tmp_path / "flag")).file.name) == ("variable", "flag")


def test_an_id_books_once_and_stays_cancelled(office, url):
    first = office(url).book("a")
    again = office(url)
    assert (again.book("a"), again.statuses()) == (first, {"a": "confirmed"})
    assert again.cancel("a") == again.cancel("a") == again.book("a")
    assert again.statuses() == {"a": "cancelled"}
    assert again.cancel("never made").status == "failed"


def test_references_are_easy_to_read_aloud_and_a_taken_one_is_drawn_again(office, monkeypatch):
    opened = office()
    reference = opened.book("a").reference
    assert re.fullmatch(r"[A-Z][A-Z2-9]{5}", reference)
    assert not set(reference) & set("AEIOU01S5B8Z")
    draws = iter(reference + "K" * 6)
    monkeypatch.setattr("secrets.choice", lambda _: next(draws))
    assert opened.book("b").reference == "KKKKKK"


def test_tables_of_another_version_are_refused(url):
    open_store(url).ensure("notes", sql.MetaData(), 2)
    with pytest.raises(StoreError, match="notes of schema version 2; this pptod reads 1"):
        open_store(url).ensure("notes", sql.MetaData(), 1)


def test_a_process_that_freezes_in_a_transaction_does_not_stop_the_others(office, postgres, monkeypatch):
    frozen, other = office(postgres), office(postgres)
    monkeypatch.setattr("pptod.booking.store._WAIT", 2)
    with ThreadPoolExecutor(1) as pool, pytest.raises(StoreError), frozen.store.transaction("bookings"):
        monkeypatch.setattr("pptod.booking.store._WAIT", 60)
        pool.submit(other.book, "a").result(30)
    assert other.statuses() == {"a": "confirmed"}


def test_a_file_that_is_no_store_is_named_and_left_alone(office, tmp_path):
    (tmp_path / "rows.csv").write_text("name\nBirch\n" * 20)
    with pytest.raises(StoreError, match=r"rows\.csv cannot be used \(file is not a database"):
        office(str(tmp_path / "rows.csv")).book("a")
    assert (tmp_path / "rows.csv").read_text() == "name\nBirch\n" * 20


def test_a_server_that_is_down_is_named_without_its_password(office):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(StoreError, match="cannot be used") as raised:
            office(f"postgresql://app:hunter2@127.0.0.1:{closed.getsockname()[1]}/shop").book("a")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("bad", ["mysql://localhost/shop", ":memory:", "sqlite://", "."])
def test_what_cannot_be_a_store_is_refused(bad):
    with pytest.raises(InputError, match="postgresql://"):
        open_store(bad)
