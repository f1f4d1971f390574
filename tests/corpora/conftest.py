import json

import pytest

from pptod.corpora import open_corpus


@pytest.fixture
def opened(tmp_path):
    """Writes files, text as it is and anything else as JSON, and opens the folder or the path `at` in it."""

    def write_and_open(files, at=""):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return open_corpus(tmp_path / at)

    return write_and_open
