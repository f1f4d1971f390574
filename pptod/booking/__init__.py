"""Bookings and the back ends that make them. Code books; a model never does."""

from pptod.booking.backend import open_backend
from pptod.booking.dry import DryBackend
from pptod.booking.records import Booking, BookingBackend, Outcome, booking_values, missing_slots, row_name
from pptod.booking.store import Store, StoreError, open_store

__all__ = [
    "Booking",
    "BookingBackend",
    "DryBackend",
    "Outcome",
    "Store",
    "StoreError",
    "booking_values",
    "missing_slots",
    "open_backend",
    "open_store",
    "row_name",
]
