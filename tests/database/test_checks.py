import pytest

from pptod.database import Database
from pptod.errors import InputError
from pptod.schema import Schema


def booking(**slot):
    return {"book": {"size": slot}}


@pytest.mark.parametrize(
    ("domain", "message"),
    [
        ({"timezone": "Paris"}, "at domains.van.timezone: 'Paris' is not a time zone"),
        ({"timezone": "../etc"}, "is not a time zone"),
        ({"key": "name", "order_by": "-price"}, r"order_by: '-price' is not among the columns \(name\)"),
        (booking(min="1"), "at domains.van.book.size.min: a bound needs a `type`"),
        (booking(type="integer", max="2.5"), "size.max: '2.5' is not of type integer"),
        (booking(type="date", min="tomorrow"), "size.min: 'tomorrow' is not of type date"),
        (booking(type="integer", min="10", max="9"), "size.min: 10 is above the `max` of 9"),
        (booking(type="time", values=["18:00", "late"]), "size.values: 'late' is not of type time"),
        (booking(type="boolean", unit="kg"), "size.unit: a boolean has no unit"),
    ],
)
def test_a_key_that_does_not_suit_its_type_or_table_is_named(domain, message):
    with pytest.raises(InputError, match=message):
        Database(Schema(domains={"van": domain}), {})
