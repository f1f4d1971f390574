"""A domain's tables: reading them, searching them, and matching what users say to what they hold."""

from pptod.database.connection import DatabaseUnavailable, connect, expand_variables, masked
from pptod.database.database import Database
from pptod.database.search import Lookup
from pptod.database.values import in_bounds, typed_value

__all__ = [
    "Database",
    "DatabaseUnavailable",
    "Lookup",
    "connect",
    "expand_variables",
    "in_bounds",
    "masked",
    "typed_value",
]
