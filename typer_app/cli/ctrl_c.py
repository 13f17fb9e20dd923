"""Ctrl-C ends a command quietly, after its clean-up, wherever it lands."""

import _thread
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from traceback import walk_stack
from types import FrameType

INTERRUPTED = 130
_PAUSE_SECONDS = 0.01


@contextmanager
def exiting_at_ctrl_c() -> Iterator[None]:
    """Run the whole of a command, and exit with status 130 if it fails after Ctrl-C.

    DuckDB, Polars and pydantic each turn a KeyboardInterrupt into an error of their own, with
    wording that changes. So the signal is the evidence, and no error's text is searched.
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a script's background job
        yield
        return
    was_pressed = False
    print_dropped = sys.unraisablehook

    def on_press(_: int, frame: FrameType | None) -> None:
        nonlocal was_pressed
        was_pressed = True
        if _can_be_interrupted(frame):
            raise KeyboardInterrupt
        _press_again_soon()

    def on_dropped(error: "sys.UnraisableHookArgs") -> None:
        # Python drops an error inside a finalizer, and the command would go on.
        if error.exc_type is KeyboardInterrupt:
            _press_again_soon()
        else:
            print_dropped(error)

    signal.signal(signal.SIGINT, on_press)
    sys.unraisablehook = on_dropped
    try:
        yield
    except (Exception, KeyboardInterrupt):
        if was_pressed:
            sys.exit(INTERRUPTED)
        raise
    finally:
        # Nothing is left to clean up, and Python's own handler would print a traceback at exit.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.unraisablehook = print_dropped


def _can_be_interrupted(frame: FrameType | None) -> bool:
    """Rule out two places where an error does harm.

    DuckDB aborts the process if it is interrupted while it loads. And an error inside the hook for
    dropped errors, which a busy machine may still be running, is lost for good.
    """
    return not any(
        caller.f_code.co_filename == "<frozen importlib._bootstrap>"
        or caller.f_code is getattr(sys.unraisablehook, "__code__", None)
        for caller, _ in walk_stack(frame)
    )


def _press_again_soon() -> None:
    timer = Timer(_PAUSE_SECONDS, _thread.interrupt_main)
    timer.daemon = True
    timer.start()
