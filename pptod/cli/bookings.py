"""`pptod bookings`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from pptod.booking import Store, open_backend, open_store
from pptod.booking.export import as_table, export, write_csv
from pptod.booking.ledger import Entry, open_ledger
from pptod.dialogue import BookingStatus
from pptod.errors import InputError
from pptod.schema import Schema, read_schema


def run(arguments: Namespace) -> dict[str, Any] | None:
    store, target = open_store(arguments.store), arguments.target
    if arguments.action == "cancel":
        return _cancel(store, target, arguments.domain)
    if arguments.action == "export" and target:
        entries = _read(store)
        export(as_table(entries), Path(target))
        return {"exported": len(entries), "file": target}
    entries = _read(store, target)
    if arguments.json:
        return {"store": store.name, "bookings": [_record(entry) for entry in entries]}
    if arguments.action == "export":
        write_csv(as_table(entries), sys.stdout)
    else:
        print(_listing(entries) if entries else f"{store.name} holds no bookings.")
    return None


def _read(store: Store, reference: str | None = None) -> list[Entry]:
    entries = []
    if store.file is None or store.file.exists():
        with open_ledger(store, to_write=False) as ledger:
            entries = ledger.find(reference) if reference else ledger.entries()
    if reference and not entries:
        raise InputError(f"{store.name} holds no booking {reference!r}. `pptod bookings` lists them.")
    return entries


def _cancel(store: Store, reference: str | None, domain: Path | None) -> dict[str, Any]:
    if not reference:
        raise InputError("Say which booking: pptod bookings cancel REFERENCE.")
    found = _read(store, reference)
    standing = [each for each in found if each.stands]
    if len(standing) > 1:
        raise InputError(f"Several bookings have the reference {reference!r}. Give the id, which --json shows.")
    entry = (standing or found)[-1]
    if entry.replaced_by:
        raise InputError(f"The booking {reference} was changed and is now {entry.replaced_by}. Cancel that one.")
    schema, file = Schema(), Path()
    if entry.is_external and entry.stands:
        if domain:
            file = domain / "domain.yaml" if domain.is_dir() else domain
            schema = read_schema(file)
        if entry.domain not in schema.domains or not schema.domains[entry.domain].backend:
            raise InputError(f"A function or webhook made {reference}. Give the domain.yaml that names it: --domain.")
    outcome = open_backend(schema, file.parent, store).cancel(entry.booking)
    if entry.stands and outcome.status != BookingStatus.CANCELLED:
        answer = "refused" if outcome.status == BookingStatus.FAILED else "gave no answer. Run this again"
        raise InputError(f"{reference} is not cancelled: its back end {answer}.")
    return {"reference": entry.told_reference, "status": outcome.status.value}


def _record(entry: Entry) -> dict[str, Any]:
    return {
        "reference": entry.told_reference,
        "status": entry.status.value,
        "domain": entry.domain,
        "row": entry.cells,
        "values": entry.slots,
        "results": entry.results,
        "changed_to": entry.replaced_by,
        "created": entry.created,
        "updated": entry.updated,
        "id": entry.id,
    }


def _listing(entries: list[Entry]) -> str:
    lines = [["REFERENCE", "STATUS", "CREATED (UTC)", "BOOKING"]]
    for entry in entries:
        values = ", ".join(f"{slot}: {value}" for slot, value in entry.slots.items())
        status = f"changed to {entry.replaced_by}" if entry.replaced_by else entry.status.value
        created = entry.created[:16].replace("T", " ")
        lines.append([entry.told_reference, status, created, f"{entry.row_name or entry.domain} ({values})"])
    widths = [*(max(len(line[column]) for line in lines) for column in range(3)), 0]
    texts = ("  ".join(map(str.ljust, line, widths, strict=True)) for line in lines)
    # A customer's text must not steer the terminal.
    return "\n".join("".join(each if each.isprintable() else " " for each in text) for text in texts)
