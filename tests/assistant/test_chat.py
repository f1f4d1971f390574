import io
import json
import shutil

import pytest
import yaml

from pptod.assistant import DialogueModel
from pptod.assistant.model import Speech, Understanding
from pptod.cli import main
from pptod.dialogue import Move, Update

HEARD = {
    "Clay": ({"craft": "clay"}, ()),
    "Book it for 3, I'm Ana": ({"people": "3", "customer": "Ana"}, (Move.BOOK,)),
    "Book it for 9, I'm Ana": ({"people": "9", "customer": "Ana"}, (Move.BOOK,)),
}
CLAY, THREE, NINE = HEARD


@pytest.fixture
def chat(tiny_assistant, tmp_path, monkeypatch, capsys):
    """`pptod chat` with a real checkpoint, whose tracker is scripted and whose replies are left to code."""

    def understand(self, contexts, memories):
        values, moves = HEARD.get(contexts[0].history[-1], ({}, ()))
        return [Understanding(None, Update("workshop", {"workshop": values}, moves=moves))]

    monkeypatch.setattr(DialogueModel, "understand", understand)
    monkeypatch.setattr(DialogueModel, "speak", lambda self, contexts, memories: [Speech()] * len(contexts))
    monkeypatch.setenv("PPTOD_STORE", str(tmp_path / "store.sqlite"))

    def run(lines, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        assert main(["chat", str(tiny_assistant), "--backend", "torch", *map(str, flags)]) == 0
        return capsys.readouterr().out.splitlines()

    return run


def test_chat_books_into_the_products_table_and_obeys_keys_added_after_training(chat, workshops, tmp_path, capsys):
    live = shutil.copytree(workshops, tmp_path / "live")
    (live / "workshops.csv").write_text(
        "title,craft,level,day,price,materials,starts,room\n"
        "Mugs,pottery,beginner,monday,20,yes,18:00,A\nUrns,pottery,beginner,friday,45,no,19:00,B\n"
    )
    schema = yaml.safe_load((live / "domain.yaml").read_text(encoding="utf-8"))
    domain = schema["domains"]["workshop"]
    domain["search"]["craft"]["synonyms"] = {"pottery": ["clay"]}
    domain["search"]["price"]["unit"] = "€"
    domain["book"]["people"]["max"] = 8
    domain |= {"order_by": "-price", "capacity": 5, "responses": {"confirm": "[booking] at [price]?"}}
    (live / "domain.yaml").write_text(yaml.safe_dump(schema, sort_keys=False), encoding="utf-8")

    offer, refusal, question, booked = chat([CLAY, NINE, THREE, "Yes"], "--domain", live)
    assert offer == "I have Urns."
    assert "between 1 and 8" in refusal
    assert question == "Urns (day: friday, people: 3, customer: Ana) at €45?"
    assert "only room for 2" in chat([CLAY, THREE, "Yes"], "--domain", live)[-1]
    main(["bookings", "--json"])
    made, refused = json.loads(capsys.readouterr().out)["bookings"]
    assert (made["status"], refused["status"]) == ("confirmed", "failed")
    assert booked.endswith(f"Your reference is {made['reference']}.")
