"""Runs a function in a child process, so that a crash or a hang costs one result."""

import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Result = TypeVar("Result")
_FORK = multiprocessing.get_context("fork")


class NoResultError(Exception):
    """Its message says why, in a few words."""


class OutOfTimeError(NoResultError):
    pass


def set_deadline(seconds: float) -> None:
    """In the child. The signal's default action ends it even inside native code."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def _outcome(function: Callable[..., Result], *arguments: Any) -> Result | NoResultError:
    try:
        return function(*arguments)
    except NoResultError as error:
        return error
    except Exception as error:  # A peer may raise anything.
        return NoResultError(f"{type(error).__name__}: {error}")


def _receive(connection: Connection, child: BaseProcess) -> Any:
    try:
        result = connection.recv()
    except (EOFError, ConnectionError):
        child.join()
        if child.exitcode == -signal.SIGALRM:
            raise OutOfTimeError("out of time") from None
        raise NoResultError(f"crashed with exit code {child.exitcode}") from None
    if isinstance(result, NoResultError):
        raise result
    return result


def isolated(function: Callable[[], Result]) -> Result:
    """The child is forked, so it sees the very same input at no cost."""
    receiver, sender = _FORK.Pipe(duplex=False)
    child = _FORK.Process(target=lambda: sender.send(_outcome(function)), daemon=True)
    child.start()
    sender.close()
    try:
        return _receive(receiver, child)
    finally:
        child.join()


class Worker:
    """Runs a function in a child that stays between calls, for work that is slow to start.

    The child is replaced after any failure, because a CUDA error can spoil a whole process. The
    parent must not have used CUDA, which does not survive a fork.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._child: BaseProcess | None = None

    def call(self, limit: float, *arguments: Any) -> Any:
        """Raises `NoResultError` if the function raises, crashes or takes over `limit` seconds."""
        if self._child is None:
            self._connection, theirs = _FORK.Pipe()
            self._child = _FORK.Process(target=self._serve, args=(theirs,), daemon=True)
            self._child.start()
            theirs.close()
        self._connection.send((limit, arguments))
        try:
            return _receive(self._connection, self._child)
        except NoResultError:
            self._child.kill()
            self._child.join()
            self._child = None
            raise

    def _serve(self, connection: Connection) -> None:
        while True:
            limit, arguments = connection.recv()
            set_deadline(limit)
            result = _outcome(self._function, *arguments)
            set_deadline(0)
            connection.send(result)
