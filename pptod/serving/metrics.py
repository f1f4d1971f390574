"""What Prometheus reads. No label holds a user's text or a conversation's id."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from pptod.dialogue import BookingStatus
from pptod.serving.records import Turn

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "pptod_request_seconds", "Time to answer.", ["route", "status"], buckets=_SECONDS, registry=registry
        )
        self.queue = Gauge("pptod_queue_messages", "Messages waiting or being answered.", registry=registry)
        self.batches = Histogram(
            "pptod_batch_turns", "Turns in a batch.", ["step"], buckets=(1, 2, 4, 8, 16, 32, 64), registry=registry
        )
        self._steps = Histogram(
            "pptod_step_seconds", "Time of a turn's steps.", ["step"], buckets=_SECONDS, registry=registry
        )
        self._bookings = Counter("pptod_bookings", "Bookings and cancellations tried.", ["status"], registry=registry)
        self._handoffs = Counter("pptod_handoffs", "Turns that handed off to a person.", registry=registry)
        for status in BookingStatus:
            self._bookings.labels(status)  # a series that starts at zero shows its first rise

    def count(self, turn: Turn) -> None:
        for step, milliseconds in turn.timings.items():
            self._steps.labels(step).observe(milliseconds / 1000)
        if turn.booking:
            self._bookings.labels(turn.booking.status).inc()
        if turn.handoff:
            self._handoffs.inc()
