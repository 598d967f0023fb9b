"""Large formulas go to a solver in its own process. Here small ones do too."""

import random
import signal
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pytest

import trsat_lib as ts
from tests.support.tilings import direct_tiling, random_system
from trsat_lib.decide.runtime.monitor import Monitor
from trsat_lib.decide.solvers import cadical, cadical_server, cnf
from trsat_lib.decide.solvers.cnf import Cnf
from trsat_lib.tiling import gallery

JEANDEL_RAO = ts.tiling_encoder(gallery.jeandel_rao())


@pytest.fixture
def processes(monkeypatch):
    """Those that were started. None of them, and no thread, may outlive its search."""
    started, threads = [], threading.active_count()

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr(cadical, "MOST_CLAUSES_IN_PROCESS", 0)
    yield started
    assert all(process.returncode is not None for process in started)
    assert threading.active_count() == threads


def test_it_agrees_with_a_direct_tiling_formula(processes):
    outcomes = Counter()
    for rng in map(random.Random, range(30)):
        system, before = random_system(rng, 6, 0.45), len(processes)
        result = ts.solve(ts.tiling_encoder(system), length=15)
        assert result.status == ("sat" if direct_tiling(system, 5) else "unsat")
        outcomes[result.status] += len(processes) - before
    assert outcomes["sat"] >= 5, outcomes


def pigeons(holes):
    """Each of one more pigeon than holes picks a hole, and no two pick the same."""
    cnf = Cnf(np.ones((holes + 1, holes), bool))
    cnf.at_most_one(cnf.letters.T)
    return cnf


@pytest.mark.parametrize(("holes", "started"), [(4, 0), (7, 1)])
def test_a_small_formula_moves_to_a_process_once_it_is_hard(processes, monkeypatch, holes, started):
    monkeypatch.setattr(cadical, "MOST_CLAUSES_IN_PROCESS", 10**9)
    monkeypatch.setattr(cadical, "MOST_CONFLICTS_IN_SLICES", 200)
    monkeypatch.setattr(cadical, "_CONFLICTS_BEFORE_A_REPORT", 100)
    monitor = Monitor()
    assert monitor.finish(cadical.satisfy(pigeons(holes), monitor)) is None
    assert (len(processes), monitor.counters["solver calls"]) == (started, 1)
    assert (monitor.counters["conflicts"] > 400) == bool(started)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="It freezes a process by a signal.")
@pytest.mark.parametrize("phase", ["encoding", "solving"])
def test_stop_does_not_wait_for_a_solver_that_never_answers(processes, phase):
    class FreezeThenStop:
        phase, checks = "", 0

        def is_set(self):
            if processes and self.phase == phase:
                processes[0].send_signal(signal.SIGSTOP)
                self.checks += 1
            return self.checks > 60  # by then the pipe is full

    flag = FreezeThenStop()
    result = ts.solve(
        JEANDEL_RAO, length=1275, cancel=flag, progress=lambda e: setattr(flag, "phase", e.phase)
    )
    assert (result.status, result.reason) == ("unknown", "The search was stopped.")


def test_a_solver_that_dies_gives_unknown(processes):
    def kill(event):
        if event.phase == "solving":
            processes[0].kill()

    result = ts.solve(JEANDEL_RAO, length=210, progress=kill)
    assert (result.status, len(result.ruled_out)) == ("unknown", 0)
    assert "ended without an answer" in result.reason


def test_ctrl_c_ends_the_process(processes):
    def interrupt(event):
        if event.phase == "solving":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ts.solve(JEANDEL_RAO, length=210, progress=interrupt)
    assert processes[0].returncode is not None


def test_where_no_process_can_start_a_thread_does_the_work(processes, monkeypatch):
    monkeypatch.setattr(sys, "executable", None)
    assert (ts.solve(JEANDEL_RAO, length=210).status, processes) == ("sat", [])


def test_in_a_browser_it_needs_no_thread_and_no_process(processes, monkeypatch):
    monkeypatch.setattr(sys, "platform", "emscripten")
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("A thread was started."))
    result = ts.solve(JEANDEL_RAO, length=210)
    assert (result.status, processes) == ("sat", [])
    assert result.counters["decisions"] > 0


def test_a_browser_gives_up_a_formula_that_it_could_not_stop(monkeypatch):
    monkeypatch.setattr(cnf, "MAX_LITERALS_IN_A_BROWSER", 1000)
    assert ts.solve(JEANDEL_RAO, length=210).status == "sat"
    monkeypatch.setattr(sys, "platform", "emscripten")
    result = ts.solve(JEANDEL_RAO, length=210)
    assert result.status == "unknown"
    assert "a browser's budget of 1,000 literals. The installed workbook" in result.reason


def test_the_process_ends_when_its_parent_has_gone():
    command = [sys.executable, "-P", cadical_server.__file__]
    ended = subprocess.run(command, input=b"", capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
