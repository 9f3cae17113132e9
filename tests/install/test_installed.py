import json
import re
import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.support.embedding import write_tiny_model
from tests.support.generating import saved, scripted_model
from tests.support.needs import ROOT
from tests.support.serving import PATIENCE, eventually

pytestmark = pytest.mark.install


def test_the_wheel_holds_every_file_of_the_package_and_no_other(built, project_files):
    with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {name.removeprefix("src/") for name in project_files if name.startswith("src/")}


def test_the_sdist_holds_nothing_that_git_ignores(built, project_files):
    with tarfile.open(next(built.glob("*.tar.gz"))) as sdist:
        assert {name.partition("/")[2] for name in sdist.getnames()} - project_files == {"PKG-INFO"}


def test_nothing_of_the_checkout_is_on_the_path(installed):
    package, *path = json.loads(
        installed.python("import examsmith, json, sys; print(json.dumps([examsmith.__file__, *sys.path]))")
    )
    assert Path(package).is_relative_to(installed.environment)
    assert [entry for entry in path if Path(entry).is_relative_to(ROOT)] == []


def test_every_module_finds_its_libraries_without_those_of_the_tests(installed):
    code = """
import examsmith, importlib, importlib.util, pkgutil
assert not importlib.util.find_spec("pytest")
for module in pkgutil.walk_packages(examsmith.__path__, "examsmith."):
    if module.name != "examsmith.__main__":
        print(importlib.import_module(module.name).__name__)
"""
    assert "examsmith.store.postgresql" in installed.python(code).split()


def test_the_doctor_finds_no_fault(installed):
    checks = json.loads(installed.run("doctor", "--json"))["checks"]
    assert {check["name"]: check["status"] for check in checks}["database"] == "passed"


@pytest.mark.parametrize(
    ("example", "outputs"), [("weather.md", ["exam.pdf", "exam.html"]), ("细胞.md", ["试卷.docx"])]
)
def test_an_exam_is_generated_with_no_key(installed, monkeypatch, example, outputs):
    monkeypatch.setenv("EXAMSMITH_EMBEDDING_MODEL", str(write_tiny_model(Path("model"))))
    shutil.copy(ROOT / "examples" / example, example)
    exam = json.loads(installed.run("generate", example, "-n", 3, "--json", *(f"--output={name}" for name in outputs)))
    assert [bool(question["evidence"]) for question in exam["questions"]] == [True] * 3
    assert all(Path(name).stat().st_size > 1000 for name in outputs)
    assert list(Path("home").glob("models/*/model.bin"))


def test_an_exam_is_generated_with_a_model(installed):
    with scripted_model():
        exam = json.loads(installed.run("generate", saved(), "-n", 2, "--json", "-o", "exam.json"))
    assert [question["writer"] for question in exam["questions"]] == ["openai:scripted"] * 2


@pytest.fixture
def teacher(installed):
    """A client that has opened the link which `serve` printed."""
    with installed.start("serve", "--no-browser", "--port", 0) as process, ThreadPoolExecutor(1) as reader:
        try:
            link = reader.submit(process.stdout.readline).result(PATIENCE).strip()
            with httpx.Client(base_url=link.partition("/?")[0], follow_redirects=True, timeout=PATIENCE) as client:
                client.get(link).raise_for_status()
                yield client
        finally:
            process.kill()


def test_the_web_app_writes_an_exam_and_serves_its_pages_with_their_files(teacher):
    text = (ROOT / "examples" / "weather.md").read_text(encoding="utf-8")
    exam_id = teacher.post("/api/exams", json={"text": text, "count": 3}).raise_for_status().json()["exam_id"]
    exam = eventually(lambda: (got := teacher.get(f"/api/exams/{exam_id}")).status_code != 202 and got)
    assert len(exam.json()["questions"]) == 3
    pages = [
        teacher.get(path, headers={"Accept": "text/html", "Accept-Language": "zh"}).raise_for_status().text
        for path in ("/", "/new", f"/exams/{exam_id}", "/interviews/new", "/settings")
    ]
    assert all("设置" in page for page in pages)
    files = {path for page in pages for path in re.findall(r'(?:src|href)="(/static/[^"]+)"', page)}
    kinds = {teacher.get(path).raise_for_status().headers["Content-Type"].partition(";")[0] for path in files}
    assert kinds == {"text/css", "text/javascript", "image/svg+xml"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_interview_starts_on_the_bundled_course(installed, language):
    said = installed.run(
        "interview", "--language", language, "--json", says="A model turns words into vectors.\n/quit\n"
    )
    summary = json.loads(said)["summary"]
    assert (summary["unmarked"], summary["score"]) == (1, None)  # With no model, the learner marks it.
    assert len(json.loads(installed.run("interview", "--list", "--json"))["interviews"]) == 1
