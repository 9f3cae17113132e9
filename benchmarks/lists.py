"""How long a real `examsmith serve` takes over its lists and results after a year's work, and what it costs when idle.

python -m benchmarks.lists --data DIR [--postgresql]

There are 1,000 exams of 30 questions, each with the trace of its run. 10,000 attempts are in classes of 40, and another
10,000 at one publication. Each time is the median of five requests.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.school import BOOK, installation, processes_of, sentences_in, verdict
from benchmarks.school_year import add_exams, give
from examsmith.exam.publication import Publication
from examsmith.service.workspace import Workspace
from examsmith.store.attempts import load_attempts
from tests.support.serving import ServerProcess, server_process

EXAMS, ATTEMPTS, CLASS, REPEATS = 1000, 10_000, 40, 5
# In seconds. The last is for a file of 100,000 cells or more.
QUICK, CROWDED, LARGE_FILE = 0.3, 1, 10
IDLE_SECONDS, IDLE_TARGET = 30, 0.02

Timed = tuple[str, str, float]


def lists() -> Iterator[Timed]:
    yield "Exams", "/", QUICK
    yield "Exams, the last page", "/?page=50", QUICK
    yield "Search", "/?q=memory+week&page=2", QUICK
    yield "Search that finds nothing", "/?q=zebra42", QUICK
    yield "Runs of 30 days", "/runs", QUICK
    yield "Runs of all time, a late page", "/runs?days=0&page=60", QUICK
    yield "One run", "/runs/run-e500", QUICK
    yield "/evaluation/report", "/evaluation/report", QUICK
    yield "/evaluation/report of one run", "/evaluation/report?workflow_id=run-e500", QUICK
    yield "All runs as CSV", "/_ui/runs.csv", LARGE_FILE


def results(workspace: Workspace, publication: Publication, page: float, file: float) -> Iterator[Timed]:
    exam, code = f"/exams/{publication.exam_id}", publication.id
    attempt = load_attempts(workspace.database, code)[-1]
    yield "Publish", f"{exam}/publish", QUICK
    yield "Results", f"{exam}/results", page
    yield "Results by score, the last page", f"{exam}/results?order=score&page=100", page
    yield "A choice question", f"{exam}/results/{code}/questions/1", page
    yield "Short answers to review", f"{exam}/results/{code}/questions/30", page
    yield "One student's paper", f"{exam}/results/{code}/attempts/{attempt.id}", QUICK
    yield "Scores as CSV", f"/_ui/publications/{code}/scores.csv", file
    yield "Scores as a workbook", f"/_ui/publications/{code}/scores.xlsx", file


def measure(server: ServerProcess, label: str, path: str, target: float) -> bool:
    times = []
    for _repeat in range(REPEATS):
        start = time.perf_counter()
        size = len(server.teacher.get(path).raise_for_status().content)
        times.append(time.perf_counter() - start)
    label, seconds = f"  {label} ({size / 1000:,.0f} kB)", median(times)
    return verdict(label, f"{1000 * seconds:,.0f} ms", f"under {1000 * target:,.0f} ms", seconds < target)


def idle(server: ServerProcess) -> bool:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes_of(server))

    before = used()
    time.sleep(IDLE_SECONDS)
    share = (used() - before) / IDLE_SECONDS
    return verdict(f"Share of a core, idle for {IDLE_SECONDS} s", f"{share:.1%}", "under 2%", share < IDLE_TARGET)


def fill(workspace: Workspace, book: Path) -> dict[str, Iterator[Timed]]:
    """Gives what is to be timed, under headings."""
    sentences = sentences_in(book)
    *exams, last = add_exams(workspace, sentences, EXAMS)
    classes = [give(workspace, exam, CLASS, sentences, roster=True) for exam in exams[-ATTEMPTS // CLASS :]]
    crowd = give(workspace, last, ATTEMPTS, sentences)
    if workspace.database.is_shared:  # Over a year, PostgreSQL would have done so by itself.
        with workspace.database.writing() as connection:
            connection.exec_driver_sql("ANALYZE")
    return {
        "Lists": lists(),
        f"A class of {CLASS}": results(workspace, classes[0], QUICK, QUICK),
        f"One publication with {ATTEMPTS:,} attempts": results(workspace, crowd, CROWDED, LARGE_FILE),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--postgresql", action="store_true", help="in place of SQLite")
    options, met = parser.parse_args(), []
    with installation(postgresql=options.postgresql) as workspace:
        groups = fill(workspace, options.data / BOOK)
        with server_process() as server:
            for heading, group in groups.items():
                print(heading)
                met += [measure(server, *timed) for timed in group]
            met.append(idle(server))
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
