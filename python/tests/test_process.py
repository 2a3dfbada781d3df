"""How the package behaves in its process: threads, signals, forks, panics and the cache."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import COMMAND, Command

import tilebatch
from tilebatch import _native

HOPELESS = list(range(48, -1, -1))
# A test that hangs fails after this many seconds.
PATIENCE = 120


@pytest.fixture(autouse=True)
def ctrl_c_is_not_ignored() -> Iterator[None]:
    """A shell starts its background jobs with SIGINT ignored, and their children inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def answers_that_need_threads() -> list[int]:
    boards = [tilebatch.generate(50_000, seed=1), tilebatch.generate(4, size=4, depth=34, seed=1)]
    return [int(tilebatch.solve(each).sum()) for each in boards]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("is_searching", [False, True])
def test_a_fork_after_first_use(is_searching: bool) -> None:
    expected = answers_that_need_threads()
    assert expected[1] == 4 * 34
    search = threading.Thread(target=tilebatch.solve, args=[HOPELESS], kwargs={"time_limit": 1})
    if is_searching:
        search.start()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = [pool.apply_async(answers_that_need_threads) for _ in range(2)]
        assert [result.get(PATIENCE) for result in results] == [expected] * 2
    if is_searching:
        search.join()


def test_other_threads_run_during_a_search_and_ctrl_c_ends_it() -> None:
    # Only a thread that gets the GIL during the search can send the signal.
    script = f"""
import signal, threading, tilebatch
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    tilebatch.solve([{HOPELESS}] * 3, time_limit=None, threads=1)
except KeyboardInterrupt:
    print("interrupted", tilebatch.solve(["1203"], threads=1))
"""
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE, check=True
    )
    assert run.stdout == "interrupted [1]\n"


def test_a_panic_is_an_exception() -> None:
    with pytest.raises(RuntimeError, match="panicked"):
        _native._panic()
    assert tilebatch.solve(["1203"]).tolist() == [1]


def test_tables_load_once_and_are_the_commands(command: Command, tmp_path: Path) -> None:
    boards = tilebatch.generate(12, size=4, seed=1)
    moves = tilebatch.solve(boards, cache_dir=tmp_path, memory="64M").tolist()
    tables = sorted(tmp_path.glob("*.table"))
    verified = command("tables", "verify", "--cache-dir", tmp_path)
    assert tables and verified.stdout.count(",ok\n") == len(tables)

    for table in tables:
        table.unlink()
    assert tilebatch.solve(boards, cache_dir=tmp_path, memory="64M").tolist() == moves
    assert not list(tmp_path.glob("*.table"))


def test_the_command(command: Command) -> None:
    assert command("solve", "--to", "plain", text="2 3 4 1 5 x 7 6 8\n").stdout == "19\n"
    assert command("check", text="board,moves\n1203,2\n").returncode == 1
    assert command("judge", "--protocol", "testlib").returncode == 3
    assert command("--version").stdout == f"tilebatch {tilebatch.__version__}\n"
    refused = command("solve", text="1 2 2 0\n")
    assert refused.returncode == 2 and "<stdin>:1:" in refused.stderr


def test_ctrl_c_ends_the_command() -> None:
    words = [COMMAND, "solve", "--line-buffered", "--to", "plain"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        print("123456708", file=run.stdin, flush=True)
        assert run.stdout.readline() == "1\n"
        run.send_signal(signal.SIGINT)
        assert run.wait(PATIENCE) == -signal.SIGINT


def test_the_command_starts_without_numpy() -> None:
    script = "import sys, tilebatch._command; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
