"""Talks to a model through its chat page, and saves the picture that the README shows.

    python benchmarks/screenshot.py runs/bikes "Have you got an electric bike?" "How much is it?"

It needs Playwright, and chromium on PATH. Any booking goes to a store that is thrown away.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

# Without these Chromium calls its maker's servers.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
WINDOW = {"width": 1120, "height": 600}  # it grows until nothing scrolls


@contextmanager
def serving(model: Path) -> Iterator[str]:
    """The page's URL. The server has no token, so the page shows the staff view."""
    environment = {name: value for name, value in os.environ.items() if name != "PPTOD_TOKEN"}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pptod", "serve", str(model), "--port", "0", "--store", f"{folder}/store.db"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
            try:
                printed = ""
                while not (url := re.search(r"http://127\.0\.0\.1:\d+/", printed)):
                    printed += server.stderr.readline() or sys.exit(printed)
                yield url[0]
            finally:
                server.terminate()
                server.communicate()


def photograph(chromium: str, url: str, messages: Sequence[str], inspected: int, output: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *OFFLINE])
        page = browser.new_page(viewport=WINDOW, device_scale_factor=1.5, locale="en-GB")
        page.goto(url)
        for number, text in enumerate(messages, 1):
            page.get_by_role("textbox", name="Your message").fill(text)
            page.get_by_role("button", name="Send").click()
            expect(page.locator("#turns > li")).to_have_count(number, timeout=120_000)
            print(f"> {text}\n{page.get_by_role('status').text_content()}")
        page.get_by_role("button", name=f"Inspect message {inspected}", exact=True).click()
        panes = page.locator(".transcript, .staff-body")
        hidden = max(panes.evaluate_all("panes => panes.map((pane) => pane.scrollHeight - pane.clientHeight)"))
        page.set_viewport_size(WINDOW | {"height": WINDOW["height"] + hidden})
        page.mouse.move(0, 0)
        page.screenshot(path=output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, help="the --output of a training run")
    parser.add_argument("messages", nargs="+", help="what the user says, in order")
    parser.add_argument("--inspect", type=int, metavar="N", help="the message in the staff view (default: the last)")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs" / "page.png")
    arguments = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or parser.error("chromium is not on PATH")
    inspected = arguments.inspect or len(arguments.messages)
    with serving(arguments.model) as url:
        photograph(chromium, url, arguments.messages, inspected, arguments.output)


if __name__ == "__main__":
    main()
