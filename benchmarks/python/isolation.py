"""Runs a function in a child process, so that a crash or a hang costs one result."""

import multiprocessing
import signal
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class NoResultError(Exception):
    """Its message says why, in a few words."""


class OutOfTimeError(NoResultError):
    pass


def set_deadline(seconds: float) -> None:
    """In the child. The signal's default action ends it even inside native code."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def isolated(function: Callable[[], Result]) -> Result:
    """The child is forked, so it sees the very same input at no cost."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def in_child() -> None:
        try:
            sender.send(function())
        except NoResultError as error:
            sender.send(error)
        except Exception as error:  # A peer may raise anything.
            sender.send(NoResultError(f"{type(error).__name__}: {error}"))

    child = context.Process(target=in_child, daemon=True)
    child.start()
    sender.close()
    try:
        result = receiver.recv()
    except EOFError:
        child.join()
        if child.exitcode == -signal.SIGALRM:
            raise OutOfTimeError("out of time") from None
        raise NoResultError(f"crashed with exit code {child.exitcode}") from None
    child.join()
    if isinstance(result, NoResultError):
        raise result
    return result
