"""Threads that enter one package by different modules can each find the other's half made, and both then fail.

Python waits for another thread's `import package`, but `import package.module` does not wait for the package.
"""

import re
import subprocess
import sys
from pathlib import Path

import examsmith

AT_ONCE = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from examsmith.errors import ExamsmithError
from examsmith.formats.registry import read_quiz

names = ["markdown", "text", "aiken", "gift", "moodle", None]
everyone = threading.Barrier(len(names))
sys.setswitchinterval(1e-5)

def read(name):
    everyone.wait()
    with suppress(ExamsmithError):
        read_quiz(b"Dew is water.", "quiz.txt", name)

with ThreadPoolExecutor(len(names)) as threads:
    list(threads.map(read, names))
"""


def test_every_module_imports_strands_itself_before_any_part_of_it():
    first_imports = {
        path: found[1]
        for path in Path(examsmith.__file__).parent.rglob("*.py")
        if (found := re.search(r"^(?:from|import) (strands\S*)", path.read_text("utf-8"), re.MULTILINE))
    }
    assert first_imports
    assert [path for path, name in first_imports.items() if name != "strands"] == []


def test_formats_can_be_used_for_the_first_time_by_several_threads_at_once():
    result = subprocess.run([sys.executable, "-c", AT_ONCE], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
