"""Shows a report to a person."""

from collections.abc import Mapping
from typing import Any


def as_text(report: Mapping[str, Any], indent: str = "") -> str:
    lines = []
    for name, value in report.items():
        if isinstance(value, Mapping) and value:
            lines += [f"{indent}{name}:", as_text(value, indent + "  ")]
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            lines += [f"{indent}{name}:", "\n\n".join(as_text(item, indent + "  ") for item in value)]
        else:
            shown = ", ".join(map(str, value)) or "none" if isinstance(value, list | Mapping) else value
            lines.append(f"{indent}{name}: {shown}")
    return "\n".join(lines)
