"""The GIL, Ctrl-C, the bar and forks."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from support import assert_pairs_are_scipys, random, tensor

import kuhn


def huge_matrix(size=60_000):
    """Takes many seconds to solve, but little memory: each row is the one above, shifted."""
    return np.lib.stride_tricks.sliding_window_view(random(2 * size - 1), size)


LONG_CALLS = {
    "linear_sum_assignment": lambda: kuhn.linear_sum_assignment(huge_matrix()),
    "lapjv": lambda: kuhn.lapjv(huge_matrix()),
    "two threads": lambda: kuhn.assign(huge_matrix(), threads=2),
    "many problems": lambda: kuhn.assign(np.broadcast_to(random(400, 400), (20_000, 400, 400))),
    "tiny problems": lambda: kuhn.assign(np.broadcast_to(random(2, 2), (20_000_000, 2, 2))),
    "match_points": lambda: kuhn.match_points(random(200_000, 3), random(200_000, 3, seed=1)),
    "many dimensions": lambda: kuhn.match_points(*[huge_matrix(50_000)[:1000]] * 2),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_solve_within_a_second(name):
    """The signal comes from a Python thread, which can only run if the GIL is released."""
    delay = 0.2
    timer = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
    # A shell's background job starts with SIGINT ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # Unlike wall time, this does not count waiting for a busy machine.
    start = time.thread_time()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            LONG_CALLS[name]()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert time.thread_time() - start < delay + 1


def test_the_bar_shows_only_when_asked_for(capsys):
    kuhn.assign(random(50, 50))
    assert capsys.readouterr().err == ""
    kuhn.match_points(random(5, 2), random(5, 2), progress=True)
    assert capsys.readouterr().err == f"\rkuhn [{'#' * 40}] 100%\n"


def test_the_bar_is_drawn_during_a_solve(monkeypatch):
    class FailingStream:
        def write(self, text):
            raise OSError(text)

    monkeypatch.setattr(sys, "stderr", FailingStream())
    with pytest.raises(OSError, match=r"kuhn \[#*\.+\] \d\d?%"):
        kuhn.assign(huge_matrix(), progress=True)


def test_python_threads_solve_at_once():
    costs = [random(80, 80, seed=seed) for seed in range(32)]
    with ThreadPoolExecutor(4) as pool:
        assert_pairs_are_scipys(pool.map(kuhn.linear_sum_assignment, costs), costs)


def solve_in_worker(costs):
    return kuhn.assign(costs, threads=2)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_data_loader_worker_can_solve():
    costs = tensor(64, 100, 100)
    expected = solve_in_worker(costs)
    loader = torch.utils.data.DataLoader(
        [costs],
        batch_size=None,
        collate_fn=solve_in_worker,
        num_workers=1,
        multiprocessing_context="fork",
        timeout=60,
    )
    (found,) = loader
    assert torch.equal(found.col_of_row, expected.col_of_row)


def test_numpy_use_imports_no_other_framework():
    program = (
        "import sys, kuhn; kuhn.assign([[[1]]]); kuhn.linear_sum_assignment([[1]]);"
        "print(sorted({'torch', 'cupy', 'scipy', 'kuhn._cuda'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
