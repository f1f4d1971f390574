import pytest

from pptod.booking import Booking, open_backend, open_store
from pptod.booking.ledger import open_ledger
from pptod.schema import Schema

SAUNA = {
    "table": "saunas.csv",
    "key": "name",
    "book": {"date": {"type": "date"}, "time": {"type": "time"}, "people": {"type": "integer"}, "customer": "name"},
}
VALUES = {"date": "2031-05-09", "time": "18:00", "people": "2", "customer": "Ana"}


class Office:
    """A real back end for saunas, and a view of its table."""

    def __init__(self, url, folder, **settings):
        self.url, self.store = url, open_store(url)
        self.schema = Schema.model_validate({"domains": {"sauna": SAUNA | settings}})
        self.backend = open_backend(self.schema, folder, self.store)

    @staticmethod
    def booking(id, row=None, replaces=(), **values):
        return Booking(id=id, domain="sauna", row=row or {"name": "Birch"}, values=VALUES | values, replaces=replaces)

    def book(self, *arguments, **values):
        return self.backend.book(self.booking(*arguments, **values))

    def cancel(self, id):
        return self.backend.cancel(self.booking(id))

    def statuses(self):
        with open_ledger(self.store, to_write=False) as ledger:
            return {entry.id: entry.status for entry in ledger.entries()}


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """Of each kind of store."""
    return request.getfixturevalue("postgres") if request.param == "postgresql" else str(tmp_path / "store.sqlite")


@pytest.fixture
def office(tmp_path):
    opened = []

    def open_office(url=str(tmp_path / "store.sqlite"), **settings):
        opened.append(Office(url, tmp_path, **settings))
        return opened[-1]

    yield open_office
    for each in opened:
        each.store.engine.dispose()
