"""Runs real commands on input that is past each limit, or just under it, with 2 GB of address space. Needs Linux.

python -m benchmarks.limits [--past | --under] [WORD...]

Fails if a command crashes, hangs, shows a file that an entity names, or does not name the limit that was passed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bombs import exam_with, misbehaving_server
from benchmarks.limit_cases import CASES, SECRET, Case

CAP = 2 * 1024**3
_PROCESSOR_SECONDS = 300
_BAD_INPUT = 2
# A process inherits its parent's peak of memory, so a small one stands between this and the command.
_CAPPED = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP}))
resource.setrlimit(resource.RLIMIT_CPU, ({_PROCESSOR_SECONDS}, {_PROCESSOR_SECONDS}))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
status = subprocess.call([sys.executable, "-m", "examsmith", *sys.argv[1:]])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss, file=open("usage", "w"), flush=True)
"""


@dataclass(frozen=True)
class Outcome:
    command: str
    status: int
    seconds: float
    processor_seconds: float
    megabytes: int
    output: str
    said: str

    def fault(self, refusal: str) -> str:
        if self.status not in (0, 2, 3) or "Traceback" in self.said:
            return "crashed"
        if SECRET in self.output + self.said:
            return "showed another file"
        if refusal and (self.status != _BAD_INPUT or refusal not in self.said):
            return f'did not refuse with "{refusal}"'
        return ""


def outcomes(case: Case, server: str) -> Iterator[Outcome]:
    folder = tempfile.mkdtemp()
    try:
        with chdir(folder):
            _write(case)
        for command in case.commands:
            source = server + case.name if case.name.startswith("/") else case.name
            yield _run(command, command.format(source, server=server).split(), Path(folder))
    finally:
        subprocess.run(["rm", "-rf", folder], check=True)  # Python's own removal fails on the deep folder.


def _write(case: Case) -> None:
    for name, text in {"quiz.json": exam_with("Why?"), "table.csv": "Name,1\nAnn,Water", "secret.txt": SECRET}.items():
        Path(name).write_text(text, encoding="utf-8")
    match case.make():
        case int(size):
            with Path(case.name).open("wb") as file:
                file.truncate(size)
        case str() | bytes() as content:
            Path(case.name).write_bytes(content.encode() if isinstance(content, str) else content)


def _run(command: str, arguments: list[str], folder: Path) -> Outcome:
    variables = {"PATH": os.defpath, "HOME": str(folder), "EXAMSMITH_OFFLINE": "1", "LANG": "C.UTF-8"}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _CAPPED, *arguments],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=True,
    )
    seconds = time.perf_counter() - start
    status, processor, kilobytes = (folder / "usage").read_text(encoding="utf-8").split()
    return Outcome(command, int(status), seconds, float(processor), int(kilobytes) // 1024, done.stdout, done.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="Only the inputs whose name holds one of these.")
    parser.add_argument("--past", action="store_true", help="Only what must be refused.")
    parser.add_argument("--under", action="store_true", help="Only what may be read.")
    options = parser.parse_args()
    cases = [case for case in CASES if any(word in case.name for word in options.words or [""])]
    cases = [case for case in cases if not (options.under if case.refusal else options.past)]
    faults = 0
    print(f"{'Input':28}{'Command':30}{'Exit':>4}{'Seconds':>9}{'CPU':>7}{'MB':>6}  Last words")
    with misbehaving_server() as server:
        for case in cases:
            for it in outcomes(case, server):
                faults += bool(fault := it.fault(case.refusal))
                words = it.said.strip().rpartition("\n")[2].rpartition(f"{case.name}: ")[2][:100]
                figures = f"{it.status:4}{it.seconds:9.1f}{it.processor_seconds:7.1f}{it.megabytes:6}"
                print(
                    f"{case.name:28}{it.command[:29]:30}{figures}  {fault and f'FAILED, {fault}: '}{words}", flush=True
                )
    print(f"{sum(len(case.commands) for case in cases)} commands on {len(cases)} inputs: {faults} failed, target 0")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
