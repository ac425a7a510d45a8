"""How long work reports its progress without printing. Notices go to the `tiad_rdf` logger."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    """Send the steps that start inside this block to a display."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def step(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Mark a long step. Entering it gives a function to call with each amount of work done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda amount: None)


_SECONDS = 0.5


@contextmanager
def ticking(report: Callable[[], None]) -> Iterator[None]:
    """Call a function twice a second, from another thread, for as long as the block runs."""
    stop = threading.Event()

    def tick() -> None:
        while not stop.wait(_SECONDS):
            # The work itself will meet a full disk, and say so.
            with suppress(OSError):
                report()

    thread = threading.Thread(target=tick, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
