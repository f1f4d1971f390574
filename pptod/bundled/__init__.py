"""Finds the prompt sets, recipes, corpus cards and examples that ship with the package."""

from pathlib import Path

from pptod.errors import InputError


def folder(name: str) -> Path:
    """A top-level folder of the repository, which a wheel holds inside this package."""
    here = Path(__file__).parent
    installed = here / name.removesuffix("/recipes")
    return installed if installed.is_dir() else here.parents[1] / name


def find(folder_name: str, name: str, what: str) -> Path:
    """The user's own YAML file `name`, or else the bundled one of that name."""
    if Path(name).is_file():
        return Path(name)
    bundled = {path.stem: path for path in sorted(folder(folder_name).glob("*.yaml"))}
    if name not in bundled:
        raise InputError(f"No {what} {name!r}. Give the path of a YAML file, or one of: {', '.join(bundled)}.")
    return bundled[name]
