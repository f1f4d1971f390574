"""Brings a corpus from its publisher into the cache, whole or not at all."""

import shutil
import zipfile
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from filelock import FileLock
from tqdm import tqdm

from pptod.corpora.cards import Card
from pptod.errors import InputError
from pptod.files import cache_folder, staged

_TIMEOUT_SECONDS = 60


def downloaded(name: str, card: Card, is_whole: Callable[[Path], bool]) -> Path:
    """The folder in the cache. Of several processes that ask at once, one downloads."""
    by_hand = f"download it from {card.source}, unpack it, and give its folder or put it at $PPTOD_DATA/{name}"
    if card.download is None:
        raise InputError(f"{card.name} is for those who accept its licence ({card.licence}). If you do, {by_hand}.")
    target = cache_folder() / "corpora" / name
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{name}.lock")):
            if not target.is_dir():
                for left in target.parent.glob(f".{name}.*/"):  # by a download that was killed
                    shutil.rmtree(left)
                with staged(target) as folder:
                    _unpack(str(card.download), folder, f"Downloading {card.name} ({card.licence})")
                    if not is_whole(folder):
                        raise zipfile.BadZipFile("the archive does not hold the corpus")
    except (OSError, HTTPException, zipfile.BadZipFile, zlib.error) as error:
        reason = "it is cut off or no zip file" if "not a zip file" in str(error) else error
        raise InputError(f"{card.download}: cannot be downloaded ({reason}). Try again, or {by_hand}.") from error
    return target


def _unpack(url: str, folder: Path, title: str) -> None:
    archive, content = folder.with_name("archive.zip"), folder.with_name("content")
    with (
        urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
        archive.open("wb") as file,
        tqdm.wrapattr(file, "write", total=response.length, desc=title, leave=False) as counted,
    ):
        shutil.copyfileobj(response, counted)
    # zipfile checks each member's checksum, keeps it inside the folder and makes no links.
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(content)
    entries = [entry for entry in content.iterdir() if entry.name != "__MACOSX"]
    (entries[0] if len(entries) == 1 and entries[0].is_dir() else content).rename(folder)
