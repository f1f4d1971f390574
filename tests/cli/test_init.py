import json
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy

from pptod.cli import main
from pptod.database import Database
from pptod.schema import read_schema

BIKES = """ID,Model Name,Kind,Seats,Price per day (€),Lights?,Count,Shop phone,Picked up at,Internal notes
1,Vélo Bleu,city,1,12.5,yes,4,0123 45,2027-03-14 09:30,bent
2,"Twin, Long",tandem,2,30,no,11,0123 45,2027-03-15 10:00,
3,Crate #9,city,1,18,yes,7,0456 78,2027-03-15 16:45,
"""
TOOLS = [
    "create table tools (id integer primary key, title text, fee numeric, sharp boolean)",
    "insert into tools values (1, 'Saw', 4.5, true), (2, 'Awl', 2, false)",
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drafted(file):
    schema = read_schema(file)
    [(name, domain)] = schema.domains.items()
    return name, domain, list(Database.open(schema, file.parent).rows(name))


def init(folder, content, name="bikes.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert main(["init", name]) == 0
    return drafted(folder / "domain.yaml")


def test_the_draft_names_the_key_and_what_to_search_and_tell(tmp_path):
    name, domain, rows = init(tmp_path, BIKES)
    assert (name, domain.key, list(domain.book)) == ("bike", "model_name", ["customer"])
    assert {name: (slot.type, slot.match, slot.unit) for name, slot in domain.search.items()} == {
        "kind": ("text", "equal", ""),
        "seats": ("integer", "at_least", ""),
        "price_per_day": ("number", "at_most", "euros"),
        "lights": ("boolean", "equal", ""),
        "picked_up_date": ("date", "equal", ""),
        "picked_up_time": ("time", "equal", ""),
    }
    assert list(domain.inform) == ["item_count", "shop_phone"]
    assert list(rows[0].values()) == ["Vélo Bleu", "city", "1", "12.5", "yes", "2027-03-14", "09:30", "4", "0123 45"]


def test_a_timetable_gets_its_bounds(tmp_path):
    table = (
        "flight_no,destination,dep_time,arr_time,fareUSD,stops,layover\n"
        "XA1,Rome,06:15,09:30,129,0,\nXA2,Oslo,10:20,13:35,POA,1,45 min\nXA3,Faro,7:00,13:10,99.5,1,2 hours\n"
    )
    _, domain, rows = init(tmp_path, table, "flights.csv")
    assert {name: (slot.type, slot.match, slot.unit) for name, slot in domain.search.items()} == {
        "destination": ("text", "equal", ""),
        "dep_time": ("time", "at_least", ""),
        "arr_time": ("time", "at_most", ""),
        "fare": ("number", "at_most", "dollars"),
        "stops": ("integer", "at_most", ""),
    }
    assert (domain.key, rows[1].get("fare"), rows[2]["layover"]) == ("flight_no", None, "2 hours")


def test_every_line_that_the_draft_suggests_works(tmp_path):
    init(tmp_path, "name,fee,places,Customer\nKayak,5,4,Ann\nPunt,7,6,Bo\n")
    file = tmp_path / "domain.yaml"
    file.write_text(file.read_text().replace("    # ", "    "))
    _, domain, _ = drafted(file)
    assert list(domain.book) == ["booking_customer", "people", "date", "time"]
    assert (domain.order_by, domain.capacity.places) == ("fee", "places")


SAVED = {
    "continental": BIKES.replace(",", ";").replace("Twin;", "Twin,").replace("12.5", "12,50").encode("cp1252"),
    "title and empty rows": "Our bikes, 2027\n\n" + BIKES.replace("\n", "\n,,,\n"),
    "capitals": BIKES.replace("Model Name,Kind", "MODEL NAME,KIND").replace("yes", "TRUE"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_files_draft(tmp_path, way):
    clean = init(tmp_path, BIKES)
    (tmp_path / "domain.yaml").unlink()
    assert init(tmp_path, SAVED[way]) == clean


def test_doubts_are_told(tmp_path, capsys):
    floors = "".join(f'Flat {floor},"1,20{at}",{floor}\n' for at, floor in enumerate([1, 2, "ground", 4, 5]))
    _, _, rows = init(tmp_path, f"name,rent,floor\n{floors}")
    assert rows[2] == {"name": "Flat ground", "rent": "1202", "floor": "ground"}
    report = capsys.readouterr().out
    assert "'1,200' is read as 1200" in report and "'ground' (line 4) is not a number" in report


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,day\nA,01/02/2025\nB,03/04/2025\n", "line 2: '01/02/2025' in the column 'day'"),
        ("name;weight\nA;1,250\nB;2,500\n", "line 2: '1,250' in the column 'weight'"),
        ("Kayak,12.5\nPunt,7\n", "Add a first line of column names"),
        ("name,fee\n", "has no rows"),
    ],
)
def test_a_table_that_cannot_be_read_one_way_gets_a_message_and_no_file(tmp_path, capsys, content, message):
    (tmp_path / "boats.csv").write_text(content)
    assert main(["init", "boats.csv"]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "domain.yaml").exists()


def test_a_file_is_never_overwritten(tmp_path):
    (tmp_path / "bikes.csv").write_text(BIKES, encoding="utf-8")
    (tmp_path / "domain.yaml").write_text("mine")
    assert main(["init", "bikes.csv"]) == 2
    assert (tmp_path / "domain.yaml").read_text() == "mine"
    assert main(["init", "bikes.csv", "--output", "other/domain.yaml"]) == 0
    assert len(drafted(tmp_path / "other" / "domain.yaml")[2]) == 3


def test_a_sqlite_files_only_table_is_taken_and_of_several_one_is_named(tmp_path, capsys):
    with closing(sqlite3.connect("shed.db")) as connection:
        connection.executescript(";".join(TOOLS))
        assert main(["init", "shed.db"]) == 0
        connection.executescript("create table loans (tool)")
    assert main(["init", "shed.db", "--output", "other/domain.yaml"]) == 2
    assert "holds 2 tables (loans, tools)" in capsys.readouterr().err
    assert main(["init", "tools", "--database", "shed.db", "--output", "other/domain.yaml"]) == 0
    for file in (tmp_path / "domain.yaml", tmp_path / "other" / "domain.yaml"):
        assert drafted(file)[2][0] == {"title": "Saw", "fee": "4.5", "sharp": "yes"}


def test_a_password_is_used_and_never_written(tmp_path, postgres, monkeypatch, capsys):
    engine = sqlalchemy.create_engine(postgres)
    with engine.begin() as connection:
        connection.exec_driver_sql(";".join(TOOLS))
    engine.dispose()
    assert main(["init", "public.tools", "--database", postgres.replace("//test@", "//test:tiger@"), "--json"]) == 0
    report = capsys.readouterr().out
    assert json.loads(report)["rows"] == 2
    assert "tiger" not in report + (tmp_path / "domain.yaml").read_text()
    monkeypatch.setenv("DB_PASSWORD", "tiger")
    assert drafted(tmp_path / "domain.yaml")[2][1] == {"title": "Awl", "fee": "2", "sharp": "no"}
