import asyncio
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from examsmith.evals.processes import Output, Processes
from examsmith.evals.reaper import end_tree
from tests.evals.running import dataset, is_gone, only_case, python_agent, run, run_folder, wait_until

WITH_CHILDREN = """
import signal, subprocess, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
children = [subprocess.Popen(["sleep", "600"], start_new_session=alone) for alone in (False, True)]
print(*(child.pid for child in children), flush=True)
time.sleep(600)
"""


def test_at_the_timeout_an_agents_children_are_gone_too():
    dataset({"expected": "42"})
    agent = python_agent(WITH_CHILDREN)
    # A loaded machine may need longer to get as far as the children.
    case = next(case for seconds in (0.5, 3, 30) if (case := only_case(run(agent, "--timeout", seconds)))["answer"])
    assert (case["status"], case["scores"]["ground_truth"], case["passed"]) == ("timeout", 0, False)
    wait_until(lambda: all(map(is_gone, case["answer"].split())))


def test_a_child_left_running_neither_holds_up_the_case_nor_outlives_it():
    dataset({})
    assert only_case(run("command:sleep 600 & echo $! > pid"))["status"] == "completed"
    wait_until(lambda: is_gone(Path(run_folder(), "Q1/pid").read_text()))


def test_a_run_cancelled_while_its_agent_is_being_started_ends_the_children_too(tmp_path):
    pid, command = tmp_path / "pid", "sleep 200 >/dev/null 2>&1 & echo $! > pid; wait"

    class Interrupted(Output):
        def connection_made(self, _transport):
            wait_until(lambda: pid.exists() and pid.read_text().endswith("\n"))
            self.task.cancel()

    async def start(processes):
        output = Interrupted()
        output.task = asyncio.current_task()
        await processes.run(command, tmp_path, os.environ, "", output)

    with closing(Processes()) as processes:
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(start(processes))
        wait_until(lambda: is_gone(pid.read_text()))


def test_without_process_groups_as_on_windows_the_tree_is_ended(monkeypatch):
    monkeypatch.setattr(os, "killpg", lambda *_group: None, raising=False)
    with subprocess.Popen([sys.executable, "-S", "-c", WITH_CHILDREN], stdout=subprocess.PIPE) as agent:
        children = agent.stdout.readline().split()
        end_tree(agent.pid)
    wait_until(lambda: all(map(is_gone, children)))
