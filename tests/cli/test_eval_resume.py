import signal
from pathlib import Path

import pytest

from tests.evals.running import (
    NOTES_SERVER,
    dataset,
    is_gone,
    notes_config,
    only_case,
    plain_path,
    reporting,
    resume,
    run,
    run_folder,
    saved,
    wait_until,
    write,
)
from tests.support.command import examsmith, start_examsmith

__all__ = ["plain_path"]


def ran():
    return Path("runs").read_text().split()


@pytest.fixture
def counting(tmp_path):
    """An agent that notes each run, uses ten tokens, and answers with what its workspace holds."""
    usage = reporting({"type": "usage", "input_tokens": 10})
    return f"command:echo $EXAMSMITH_QUESTION_ID >> {tmp_path}/runs; {usage} ls"


@pytest.fixture
def stuck(tmp_path, counting):
    """A run in a process of its own, whose second case has started a child and hangs."""
    dataset({}, {}, {"output": {"key.txt": "key"}})
    # More than a pipe holds, so it returns once the harness reads, and has told its watchdog of the agent.
    attended = "printf %2000000s '' >&2"
    hang = f'echo > litter; {attended}; sleep 600 & echo $$ $! "$EXAMSMITH_MCP_CONFIG" > {tmp_path}/hung; wait'
    agent = f"{counting}; if [ $EXAMSMITH_QUESTION_ID = Q2 ] && [ ! -e {tmp_path}/hung ]; then {hang}; fi"
    with start_examsmith("eval", "run", "--dataset", "data/groundtruth.json", "--agent", agent) as harness:
        try:
            wait_until(lambda: Path("hung").exists() and Path("hung").read_text().endswith("\n"))
            yield harness
        finally:
            harness.kill()


def test_after_kill_9_the_agent_is_ended_and_the_run_resumes_from_anywhere(stuck, monkeypatch, tmp_path):
    busy = resume()
    assert (busy.status, "Another process" in busy.stderr) == (2, True)
    stuck.kill()
    stuck.wait()
    *pids, config = Path("hung").read_text().split()
    wait_until(lambda: all(map(is_gone, pids)) and not Path(config).exists())
    checkpoint = run_folder() / "checkpoint.json"
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(tmp_path / "bin")
        result = examsmith("eval", "run", "--checkpoint", checkpoint, "--json")
    assert (result.status, ran()) == (0, ["Q1", "Q2", "Q2", "Q3"])
    assert [case["answer"] for case in result.json["cases"]] == ["", "", ""]
    assert result.json["summary"]["usage"]["input_tokens"] == 30


def test_ctrl_c_ends_the_agent_and_says_how_to_resume(stuck):
    stuck.send_signal(signal.SIGINT)
    _stdout, stderr = stuck.communicate()
    assert (stuck.returncode, "Traceback" in stderr) == (130, False)
    assert f"--checkpoint {run_folder()}" in stderr
    wait_until(lambda: all(map(is_gone, Path("hung").read_text().split()[:2])))
    summary = saved(next(run_folder().glob("results_*.json")).name)["summary"]
    assert (summary["cases"], summary["planned"]) == (1, 3)


def test_resumed_twice_the_first_time_failing_no_finished_case_runs_again(tmp_path, counting):
    script = write("server.py", Path(NOTES_SERVER).read_text()).resolve()
    notes_config(args=["-S", "server.py"])
    dataset({}, {}, {"output": {"key.txt": "key"}})
    # Each time that it is armed, the next question to run takes the server down with it.
    trap = f"if [ -e {tmp_path}/armed-$EXAMSMITH_QUESTION_ID ]; then rm {script} {tmp_path}/armed-*; exit 1; fi"
    write("armed-Q2", "")
    assert run(f"{counting}; find .. -name key.txt; {trap}").status == 1
    first = saved("Q1_eval/eval_result.json")
    write(script, Path(NOTES_SERVER).read_text())
    write("armed-Q3", "")
    assert resume().status == 1
    write(script, Path(NOTES_SERVER).read_text())
    results = resume().json
    assert ran() == ["Q1", "Q2", "Q2", "Q3", "Q3"]
    assert (results["cases"][0], results["cases"][2]["answer"]) == (first, "")
    assert results["summary"]["usage"]["input_tokens"] == 30
    assert results["summary"]["seconds"] == pytest.approx(sum(case["seconds"] for case in results["cases"]))


def test_a_run_is_scored_later_and_again_without_running_again(counting):
    dataset({"input": {"a.txt": ""}, "expected": "b.txt"})
    skipped = run(counting, "--skip-eval")
    assert (skipped.status, set(only_case(skipped)["scores"].values())) == (0, {None})
    assert only_case(resume("--force-eval"))["scores"]["ground_truth"] == 0
    dataset({"input": {"a.txt": ""}, "expected": "a.txt"})
    assert only_case(resume())["scores"]["ground_truth"] == 0
    assert only_case(run(counting, "--force-eval"))["scores"]["ground_truth"] == 1
    assert (ran(), len(list(Path("output").iterdir()))) == (["Q1"], 1)


def test_a_run_that_is_only_partly_scored_passes_no_gate():
    dataset({"expected": "yes"}, {"expected": "no"})
    run("command:echo yes", "--skip-eval")
    result = resume("--force-eval", "--question-ids", "Q1", "--fail-under", "ground_truth=1")
    assert (result.status, "1 case is unfinished or unscored" in result.stderr) == (3, True)


def test_scoring_again_runs_no_unfinished_case(counting):
    dataset({}, {}, {})
    run(counting, "--question-ids", "Q1,Q2")
    assert resume("--force-eval", "--question-ids", "Q3").status == 2
    (run_folder() / "Q2_eval/eval_result.json").unlink()
    result = resume("--force-eval")
    assert (result.status, ran(), "1 case is unfinished" in result.stderr) == (3, ["Q1", "Q2"], True)


def test_what_would_mix_two_experiments_in_one_run_is_refused(counting):
    dataset({}, {})
    run(counting)
    assert "--agent cannot change" in resume("--agent", "command:true").stderr
    assert "--question-ids cannot change" in resume("--question-ids", "Q1").stderr
    assert resume("--agent", counting, "--concurrency", 2).status == 0
    dataset({}, {"prompt": "Another task"})
    assert "Q2 have changed" in resume().stderr
