"""A domain's tables: reading them, searching them, and matching what users say to what they hold."""

from pptod.database.database import Database
from pptod.database.search import Lookup
from pptod.database.values import typed_value

__all__ = ["Database", "Lookup", "typed_value"]
