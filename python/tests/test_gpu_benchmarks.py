"""The scripts that time a GPU, rehearsed on the CPU."""

import os
import subprocess
import sys


def run(repository, script, *arguments, **variables):
    """The cells of the table's rows, and the whole output."""
    command = [sys.executable, repository / "benchmarks" / "python" / script, *arguments]
    done = subprocess.run(
        [*command, "--device", "cpu", "--repeat-for", "0"],
        env=os.environ | variables,
        text=True,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    lines = [line for line in done.stdout.splitlines() if line.startswith("| ")]
    return [line.strip("| ").split(" | ") for line in lines[1:]], done.stdout


def test_a_failing_peer_loses_only_its_own_cells(repository, tmp_path):
    (tmp_path / "birder.py").write_text("import os; os._exit(3)")
    (tmp_path / "torch_linear_assignment.py").write_text("raise RuntimeError('no kernel')")
    rows, output = run(
        repository, "gpu_peers.py", "--filter", "ragged|40x40", PYTHONPATH=str(tmp_path)
    )
    failed = [[column for column, cell in enumerate(row) if cell == "failed"] for row in rows]
    assert failed == [[2, 3], [2, 3]]
    assert "birder failed: crashed with exit code 3 (ragged" in output
    assert "torch-hungarian failed: RuntimeError: no kernel (ragged" in output


def test_the_matcher_is_timed_on_coco(repository, data):
    rows, _ = run(repository, "matcher.py", "alone", KUHN_DATA=str(data))
    assert rows[0][:3] == ["focal", "300", "COCO, padded"]
    assert all(row[3].endswith("s") for row in rows)
