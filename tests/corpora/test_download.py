import io
import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from pptod import corpora
from pptod.corpora import open_corpus
from pptod.corpora.cards import all_cards
from pptod.errors import InputError

CLINC = json.dumps({"train": [["feed the cat", "pet_care"]]})


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


WHOLE = zipped({"oos-eval-main/data/data_full.json": CLINC, "__MACOSX/._data": ""})


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(server.body) + server.missing))
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def publisher(tmp_path, monkeypatch):
    """A local server, at which every card's download points."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.status, server.body, server.missing, server.requests = 200, WHOLE, 0, 0
        url = f"http://127.0.0.1:{server.server_port}/corpus.zip"
        cards = {
            name: card.model_copy(update={"download": card.download and url}) for name, card in all_cards().items()
        }
        monkeypatch.setattr(corpora, "all_cards", lambda: cards)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PPTOD_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("PPTOD_DATA", raising=False)
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def texts(name="clinc150"):
    return [dialogue.turns[0].user for dialogue in open_corpus(Path(name)).dialogues("train")]


def cached():
    return [path.name for path in Path("cache/corpora").glob("*") if path.suffix != ".lock"]


@pytest.mark.parametrize("body", [WHOLE, zipped({"data_full.json": CLINC})], ids=["in a folder", "bare"])
def test_a_corpus_named_by_its_card_is_downloaded_once(publisher, body):
    publisher.body = body
    assert texts() == texts("CLINC150") == ["feed the cat"]
    assert (publisher.requests, cached()) == (1, ["clinc150"])


def test_of_several_that_ask_at_once_one_downloads(publisher):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(texts, ["clinc150"] * 3)) == [["feed the cat"]] * 3
    assert publisher.requests == 1


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"status": 404}, "404"),
        ({"body": WHOLE[:100], "missing": len(WHOLE) - 100}, "cut off"),
        ({"body": b"<html>Please sign in</html>"}, "no zip file"),
        ({"body": WHOLE.replace(b"the cat", b"the rat")}, "Bad CRC"),
        ({"body": zipped({"README.md": "Moved."})}, "does not hold the corpus"),
    ],
)
def test_a_failed_download_leaves_nothing_and_the_next_one_works(publisher, answer, reason):
    vars(publisher).update(answer)
    with pytest.raises(InputError, match=rf"corpus.zip: cannot be downloaded \(.*{reason}.*PPTOD_DATA/clinc150"):
        texts()
    assert cached() == []
    publisher.status, publisher.body, publisher.missing = 200, WHOLE, 0
    assert texts() == ["feed the cat"]


def test_what_a_killed_download_left_is_cleared():
    Path("cache/corpora/.clinc150.x7/content").mkdir(parents=True)
    assert texts() == ["feed the cat"]
    assert cached() == ["clinc150"]


@pytest.mark.parametrize("name", ["frames", "metalwoz", "msr-e2e"])
def test_a_licence_that_needs_consent_gets_instructions(publisher, name):
    with pytest.raises(InputError, match=rf"accept its licence.*non-commercial.*https://.*PPTOD_DATA/{name}"):
        open_corpus(Path(name))
    assert publisher.requests == 0


@pytest.mark.parametrize("name", ["clinc150", "CLINC150"])
def test_a_copy_on_disk_is_preferred(publisher, monkeypatch, name):
    Path("mine/clinc150").mkdir(parents=True)
    Path("mine/clinc150/data_full.json").write_text(CLINC.replace("cat", "dog"))
    monkeypatch.setenv("PPTOD_DATA", "mine")
    assert (texts(name), publisher.requests) == (["feed the dog"], 0)


def test_an_unknown_name_gets_the_known_ones():
    with pytest.raises(InputError, match=r"clinc: no such file or folder.*camrest676, clinc150"):
        open_corpus(Path("clinc"))
