"""Write what this version stores and offers into a new folder here, to be committed and never changed.

python -m tests.released.write
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from dataclasses import asdict
from pathlib import Path

from examsmith import __version__
from examsmith.service.workspace import open_workspace
from examsmith.settings import load_settings
from examsmith.store.exams import load_exam
from tests.released.surface import surface
from tests.support.command import examsmith
from tests.support.term import teach_a_term
from tests.support.web import TOKEN, Site

AGENT = """\
import json, os, pathlib, sys

steps = [
    {"type": "tool", "name": "add", "arguments": {"to": 2}, "result": "4", "failed": False},
    {"type": "todos", "todos": [{"text": "算一算", "status": "completed"}]},
    {"type": "usage", "input_tokens": 90, "output_tokens": 4},
]
pathlib.Path(os.environ["EXAMSMITH_TRACE"]).write_text("".join(json.dumps(step) + "\\n" for step in steps))
pathlib.Path("sum.txt").write_text("4")
print(4)
"""
CASES = [
    {"question_id": "right", "prompt": "two.txt", "expected": 4, "output": ["sum.txt"], "tools": ["add"]},
    {"question_id": "wrong", "prompt": "three.txt", "expected": 6},
]


def write(target):
    """In the current folder, with the settings that the environment gives."""
    target.mkdir()
    with open_workspace(load_settings(token=TOKEN)) as workspace:
        site = Site(workspace)
        (target / "surface.txt").write_text("\n".join([*surface(site), ""]), encoding="utf-8")
        term = teach_a_term(site)
        exam = load_exam(workspace.database, term.given_exam).exam
    (target / "term.json").write_text(json.dumps(asdict(term), indent=2) + "\n", encoding="utf-8")
    with closing(sqlite3.connect(workspace.database.path)) as database:
        database.execute("VACUUM")
    shutil.copy(workspace.database.path, target)
    Path("exam.json").write_text(exam.model_dump_json(), encoding="utf-8")
    run("convert", "exam.json", "-o", target / "exam.json", "-o", target / "exam.md")
    run("backup", target / "backup.zip")
    _evaluate(target / "run")


def _evaluate(target):
    files = {"agent.py": AGENT, "two.txt": "2 + 2?", "three.txt": "3 加 3 等于几？", "sum.txt": "4"}
    for name, text in (files | {"cases.json": json.dumps({"questions": CASES})}).items():
        Path(name).write_text(text, encoding="utf-8")
    run("eval", "run", "--dataset", "cases.json", "--agent", "command:python agent.py", "--output", "output")
    shutil.copytree(next(Path("output").iterdir()), target, ignore=shutil.ignore_patterns(".lock"))
    for record in target.glob("*.json"):  # A run notes the folder that it was started in.
        record.write_text(record.read_text(encoding="utf-8").replace(str(Path.cwd()), "/school"), encoding="utf-8")


def run(*arguments):
    result = examsmith(*arguments)
    assert result.status == 0, result.stderr


if __name__ == "__main__":
    folder = Path(__file__).resolve().parent / __version__
    with tempfile.TemporaryDirectory(prefix="examsmith-") as scratch, chdir(scratch):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        os.environ.clear()
        os.environ.update(PATH=path, EXAMSMITH_HOME="home", EXAMSMITH_OFFLINE="1", LANGUAGE="en")
        write(folder)
    print(folder)
