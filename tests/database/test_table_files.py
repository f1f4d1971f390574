import io
import json
from datetime import datetime, time

import openpyxl
import pytest

from pptod.database import Database
from pptod.errors import InputError
from pptod.schema import Schema

CLEAN = "name,price,opens,phone\nCafé Süd,12.5,09:30,0123\nZoë’s Piñatas,1200,18:00,\n"
ROWS = [
    {"name": "Café Süd", "price": "12.5", "opens": "09:30", "phone": "0123"},
    {"name": "Zoë’s Piñatas", "price": "1200", "opens": "18:00"},
]
SHOP = {"price": {"type": "number"}, "opens": {"type": "time"}, "phone": "phone"}


def read(folder, content, name="shops.csv", columns=SHOP):
    if content is not None:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    schema = Schema(domains={"shop": {"table": name, "key": "name", "inform": columns}})
    return list(Database.open(schema, folder).rows("shop"))


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "decimal commas": CLEAN.replace(",", ";").replace("12.5", "12,50 €").replace("1200", "1.200"),
    "grouped digits": CLEAN.replace("1200", '"1,200"'),
    "title and empty rows": "Shops of the town\n\n" + CLEAN.replace("\n", "\n,,,\n"),
    "title with a comma above semicolons": "Shops, by name\n" + CLEAN.replace(",", ";"),
    "padded": CLEAN.replace(",", " , "),
    "other headers": CLEAN.replace("name,price", "NAME, Price "),
    "no last empty cell": CLEAN.replace("18:00,", "6 pm"),
    "separate accents": CLEAN.replace("é ", "e\u0301\u00a0"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_rows(tmp_path, way):
    assert read(tmp_path, SAVED[way]) == ROWS


def test_cells_full_of_other_separators_and_symbols_stay_whole(tmp_path):
    rows = read(tmp_path, "name\ttags\nA\tx; y; ✅\nB\tx; y; ✅\n", columns={"tags": "tags"})
    assert rows == [{"name": "A", "tags": "x; y; ✅"}, {"name": "B", "tags": "x; y; ✅"}]


def test_json_is_a_list_of_objects_bare_or_wrapped(tmp_path):
    records = [ROWS[0] | {"price": 12.5}, ROWS[1] | {"price": 1200.0, "phone": None}]
    for content in (records, {"count": 2, "items": records}):
        assert read(tmp_path, json.dumps(content), "shops.json") == ROWS


def test_a_workbooks_typed_cells_are_read(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Shops"], [], ["Name", "Price", "Opens", "Since"], [7, 1.234, time(9, 30), datetime(2020, 3, 4)]):
        workbook.active.append(row)
    workbook.save(tmp_path / "shops.xlsx")
    columns = {"price": {"type": "number"}, "opens": {"type": "time"}, "since": {"type": "date"}}
    rows = read(tmp_path, None, "shops.xlsx", columns)
    assert rows == [{"name": "7", "price": "1.234", "opens": "09:30", "since": "2020-03-04"}]


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["name", "town", "postcode", "discount"], ["Mill", "Ely", 1067, 0.07], ["Forge"], ["Yard"]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.active["C2"].number_format, workbook.active["D2"].number_format = "00000", "0%"
    hidden = workbook.create_sheet("last year", 0)
    hidden.append(["name", "town", "postcode", "discount"])
    hidden.sheet_state = "hidden"
    workbook.save(tmp_path / "shops.xlsx")
    assert read(tmp_path, None, "shops.xlsx", {"town": "", "postcode": "", "discount": {"type": "integer"}}) == [
        {"name": "Mill", "town": "Ely", "postcode": "01067", "discount": "7"},
        {"name": "Forge", "town": "Ely"},
        {"name": "Yard"},
    ]


def test_a_damaged_workbook_gets_a_message(tmp_path):
    saved = io.BytesIO()
    openpyxl.Workbook().save(saved)
    content = saved.getvalue()
    start = content.index(b"xl/workbook.xml") + len("xl/workbook.xml")
    with pytest.raises(InputError, match="not an Excel workbook"):
        read(tmp_path, content[:start] + b"\xff" * 8 + content[start + 8 :], "shops.xlsx")


def test_one_unit_in_several_spellings_the_word_free_and_ticks_are_read(tmp_path):
    content = "name,price,open\nA,€5,✔️\nB,1 euro,✗\nC,7 EUR each,\nD,Free,\n"
    rows = read(tmp_path, content, columns={"price": {"type": "number"}, "open": {"type": "boolean"}})
    assert [(row["price"], row.get("open")) for row in rows] == [("5", "yes"), ("1", "no"), ("7", None), ("0", None)]


def test_the_sheet_with_the_columns_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    shops = workbook.create_sheet()
    for row in (["name", "phone"], ["Mill", "0123"]):
        shops.append(row)
    workbook.save(tmp_path / "shops.xlsx")
    assert read(tmp_path, None, "shops.xlsx", {"phone": "phone"}) == [{"name": "Mill", "phone": "0123"}]


def test_a_word_for_unknown_empties_a_typed_cell_and_not_a_text(tmp_path):
    rows = read(tmp_path, 'name,price,opens,phone\nA,N/A,-,n/a\nB,"$1,200",TBC,\n')
    assert rows == [{"name": "A", "phone": "n/a"}, {"name": "B", "price": "1200"}]


def test_two_slots_read_the_date_and_the_time_of_one_column_even_from_a_snapshot(tmp_path):
    (tmp_path / "talks.csv").write_text("name,at\nA,14 March 2025 6:30 pm\n")
    slots = {"day": {"type": "date", "column": "at"}, "hour": {"type": "time", "column": "at"}}
    database = Database.open(Schema(domains={"talk": {"table": "talks.csv", "key": "name", "search": slots}}), tmp_path)
    reopened = Database.open(database.snapshot(tmp_path / "model"), tmp_path / "model")
    assert list(reopened.rows("talk")) == [{"name": "A", "day": "2025-03-14", "hour": "18:30"}]


def test_refresh_reads_a_changed_file_and_keeps_the_last_good_rows_of_a_broken_one(tmp_path):
    file = tmp_path / "shops.csv"
    file.write_text("name,price\nMill,1\n")
    domain = {"table": "shops.csv", "key": "name", "inform": {"price": {"type": "number"}}}
    database = Database.open(Schema(domains={"shop": domain}), tmp_path)
    file.write_text("name,price\nMill,1\nRope Walk,2\n")
    assert database.refresh() is None
    assert database.match("shop", "name", "rope", []) == "Rope Walk"

    file.write_text("name,price\nForge,dear\n")
    assert all("line 2: 'dear'" in database.refresh() for _ in range(2))
    file.unlink()
    assert "cannot be read" in database.refresh()
    assert database.values("shop", "name") == ("Mill", "Rope Walk")

    file.write_text("name,price\nForge,3\n")
    assert database.refresh() is None
    assert database.values("shop", "name") == ("Forge",)


def test_a_file_of_one_column_keeps_its_spaces_and_quoted_commas(tmp_path):
    rows = read(tmp_path, 'name\nOld Mill\n"Rope, Sail"\n', columns={})
    assert rows == [{"name": "Old Mill"}, {"name": "Rope, Sail"}]


@pytest.mark.parametrize(("other", "expected"), [("25/12/2024", "2025-02-01"), ("12/25/2024", "2025-01-02")])
def test_other_cells_settle_the_order_of_a_date(tmp_path, other, expected):
    rows = read(tmp_path, f"name,since\nA,01/02/2025\nB,{other}\n", columns={"since": {"type": "date"}})
    assert [row["since"] for row in rows] == [expected, "2024-12-25"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("shops.csv", CLEAN.replace("18:00", "late"), "shops.csv, line 3: 'late' in the column 'opens'"),
        ("shops.csv", 'name,price,opens,phone\n"A\nB",1,,\n\nC,x,,\n', "line 5: 'x'"),
        ("shops.csv", 'name,price,opens,phone\nA,"1,200",,\n', "line 2: '1,200' .* two ways"),
        ("shops.csv", "name;price;opens;phone\nA;1.200;;\n", "line 2: '1.200' .* two ways"),
        ("shops.csv", "name,price,opens,phone\nA,$5,,\nB,€6,,\n", "line 3: '€6' .* another unit than '.5'"),
        ("shops.csv", CLEAN.replace("12.5", "dear"), "line 2: 'dear' .* is not of type number"),
        ("shops.csv", CLEAN.replace("12.5", "12,5"), "line 2: 5 cells under 4 column names"),
        ("shops.csv", CLEAN.replace("Café", '"Café'), "line 2: not valid CSV"),
        ("shops.csv", CLEAN.replace("price", "cost"), "line 1: no column 'price' among 'name', 'cost'"),
        ("shops.csv", CLEAN.replace("phone", "phone,phone"), "both fit 'phone'"),
        ("shops.csv", CLEAN.replace("Café Süd", ""), "line 2: the key 'name' is empty"),
        ("shops.csv", CLEAN + "Total,1212.5,,\n", "line 4: this looks like a total"),
        ("shops.csv", CLEAN + "\0", "not text"),
        ("shops.csv", b"name\n\x81\x8d\x90", "not text"),
        ("shops.csv", "", "the file is empty"),
        ("shops.csv", None, "cannot be read"),
        ("shops.json", None, "cannot be read"),
        ("shops.json", '{"name": "A"}', "list of objects"),
        ("shops.json", json.dumps([ROWS[0], ROWS[1] | {"price": "dear"}]), "shops.json, row 2: 'dear'"),
        pytest.param("shops.json", "[" * 100_000, "nesting too deep", id="deep JSON"),
        ("shops.xlsx", CLEAN, "not an Excel workbook"),
        ("shops.ods", CLEAN, "a table is a file ending in"),
    ],
)
def test_a_bad_or_ambiguous_file_gets_a_message_with_the_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)
