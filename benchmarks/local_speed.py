"""How long the local model takes over an exam and over an answer, and its memory. Run it on a quiet machine.

python -m benchmarks.local_speed --data DIR [--text NAME] [--baseline CHECKOUT [--baseline-count N]]

CHECKOUT holds release 0.1.0, whose prompts are then sent to the same model and runtime through `openai:`.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.grading_answers import public_answers, reversed_and_plain
from benchmarks.texts import MODEL
from examsmith.exam import Exam
from examsmith.grading import judge
from examsmith.llm.chat import open_chat
from examsmith.llm.providers import Local
from examsmith.service import Progress, Request, generate
from examsmith.settings import Settings, load_settings

ASKED, MOST_SHARE, MOST_SECONDS, FIRST_SECONDS, MOST_GB, GRADE_SECONDS = 10, 1 / 6, 300, 60, 4, 3
ANSWERS = 6


def watch_memory(peak: list[int]) -> None:
    """Of this process and the model's together."""
    while True:
        with suppress(psutil.Error):
            ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
            peak[0] = max(peak[0], sum(process.memory_info().rss for process in ours))
        time.sleep(1)


def time_exam(source: Path, settings: Settings) -> tuple[float, bool]:
    """From a cold start, loading the model included."""
    peak, finished, start = [0], [], time.perf_counter()
    threading.Thread(target=watch_memory, args=(peak,), daemon=True).start()

    def note(progress: Progress) -> None:
        if progress.stage == "write" and progress.done:
            finished.append(time.perf_counter() - start)

    result = asyncio.run(generate(Request(sources=[source], count=ASKED), settings=settings, on_progress=note))
    seconds, gigabytes = time.perf_counter() - start, peak[0] / 1e9
    print(f"{source.name}: {len(result.exam.questions)} of {ASKED} in {seconds:.0f} s (target {MOST_SECONDS})")
    print(f"  {result.input_tokens} tokens read and {result.output_tokens} written")
    print(f"  the first slot was done after {finished[0]:.0f} s (target {FIRST_SECONDS})")
    print(f"  peak memory {gigabytes:.2f} GB (target {MOST_GB})", flush=True)
    return seconds, seconds <= MOST_SECONDS and finished[0] <= FIRST_SECONDS and gigabytes < MOST_GB


async def time_answers(data: Path, settings: Settings) -> bool:
    """As in a class: the question and its key have been read for an earlier answer."""
    groups = {"course": [pair for _language, pair in reversed_and_plain()[:: 24 // 4]]}
    for name in ("scientsbank", "ads_zh"):
        rows = public_answers(data / "grading" / f"{name}.jsonl")
        groups[name] = [[row for row in rows if row.question == rows[-1].question][: ANSWERS + 1]]
    met = True
    async with open_chat("local", settings) as chat:
        for name, questions in groups.items():
            first, later = [], []
            for rows in questions:
                for place, row in enumerate(rows):
                    start = time.perf_counter()
                    await judge(row.key.short_answer, row.answer, "en", chat)
                    (later if place else first).append(time.perf_counter() - start)
            print(f"{name}: {median(later):.1f} s an answer (target {GRADE_SECONDS}), {median(first):.1f} s the first")
            met &= median(later) <= GRADE_SECONDS
    return met


def time_baseline(source: Path, settings: Settings, checkout: Path, count: int) -> float:
    """Seconds for each question that was asked."""
    server = asyncio.run(Local("", settings).runtime.server())
    with TemporaryDirectory() as home:
        output = Path(home) / "exam.json"
        command = [sys.executable, "-m", "examsmith", "generate", source, "-n", str(count), "-o", output]
        command += ["--model", "openai:local", "--endpoint", server.address, "--no-thinking"]
        command += ["--concurrency", "1", "--timeout", "600"]
        variables = {"PYTHONPATH": str(checkout / "src"), "OPENAI_API_KEY": server.key, "EXAMSMITH_HOME": home}
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | variables | {"EXAMSMITH_EMBEDDING_MODEL": str(MODEL)}, cwd=home)
        seconds = time.perf_counter() - start
        own = sum(one.writer != "builtin" for one in Exam.model_validate_json(output.read_bytes()).questions)
    print(f"0.1.0's prompts: {own} of {count} by the model in {seconds:.0f} s")
    return seconds / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--text", default="en_psychology_memory", help="the name of a chapter")
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--baseline-count", type=int, default=ASKED)
    arguments = parser.parse_args()
    source = (arguments.data / "chapters" / f"{arguments.text}.md").resolve()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        settings = load_settings(model="local", home=home, embedding_model=str(MODEL))
        seconds, met = time_exam(source, settings)
        met &= asyncio.run(time_answers(arguments.data, settings))
        if arguments.baseline:
            each = time_baseline(source, settings, arguments.baseline.resolve(), arguments.baseline_count)
            print(f"  ours takes 1/{each * ASKED / seconds:.1f} of the time a question (target 1/{1 / MOST_SHARE:.0f})")
            met &= seconds <= MOST_SHARE * each * ASKED
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
