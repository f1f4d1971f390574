from contextlib import contextmanager

from accelerate.state import AcceleratorState


@contextmanager
def own_precision():
    """Accelerate keeps one precision for the life of a process, and other tests take the machine's best."""
    AcceleratorState._reset_state(reset_partial_state=True)
    try:
        yield
    finally:
        AcceleratorState._reset_state(reset_partial_state=True)
