import json
import socket
from pathlib import Path

import pytest

from examsmith.language.folding import HAN
from examsmith.service import load_exam
from tests.support.command import examsmith
from tests.support.generating import CHINESE, ENGLISH, after_planning, generate, saved, scripted_model, statuses
from tests.support.provider import PROVIDERS, Reply, ScriptedProvider, together
from tests.support.writer import SoundModel

TWO = ("--types", "single_choice:2")


def is_chinese(text):
    return bool(HAN.search(text))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_provider_writes_an_exam_through_429_500_a_cut_stream_and_bad_json(provider):
    troubles = [Reply(status=429, error="Slow down"), Reply(status=500, error="Oops"), Reply("{...}", cut=True), "{oh"]
    with scripted_model([*troubles, SoundModel()], provider):
        result = generate("-n", 3)
    assert (result.status, [item["writer"] for item in result.json["questions"]]) == (0, [f"{provider}:scripted"] * 3)
    assert "Model calls: 11. Retries: 4. Tokens: 800 in, 160 out." in result.stderr


def test_a_server_that_refuses_schemas_still_writes_an_exam():
    model = SoundModel()
    with scripted_model(
        lambda request: Reply(status=400, error="No json_schema") if request.schema else model(request)
    ):
        assert generate(*TWO).status == 0


def test_the_models_flags_reach_the_server():
    with ScriptedProvider(SoundModel()) as server:
        flags = ("--endpoint", f"{server.url}/v1", "--temperature", 0.2, "--max-tokens", 777, "--no-thinking")
        generate(*TWO, "--model", "openai:named", *flags)
    body = server.requests[0].body
    assert (body["model"], body["temperature"], body["max_tokens"]) == ("named", 0.2, 777)
    assert body["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize(("flags", "most"), [((), 12), (("--concurrency", 3), 3)])
def test_slots_run_at_once_up_to_the_concurrency(flags, most):
    with scripted_model(after_planning(*together(most, SoundModel()))) as server:
        generate("-n", 14, *flags)
    assert server.most_at_once == most


@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (Reply(status=401, error="Incorrect API key"), "OPENAI_API_KEY"),
        (Reply(status=404, error="No such model"), "not found"),
        (Reply(status=429, error="No credit", code="insufficient_quota"), "Top it up"),
    ],
)
def test_an_error_that_would_sink_every_slot_stops_the_run_with_no_fallback(refusal, remedy):
    with scripted_model(after_planning(refusal, Reply(stall=60))) as server:
        result = generate("--concurrency", 2)
        assert [request for request in server.requests if request.replied_at] == server.requests[:2]
    assert (result.status, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert remedy in result.stderr
    assert len(server.requests) <= 4
    assert not Path("exam.json").exists()


def test_a_server_that_is_not_there_stops_the_run():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = generate("--model", "ollama:qwen3", "--endpoint", f"http://127.0.0.1:{unused.getsockname()[1]}")
    assert result.status == 1
    assert "ollama serve" in result.stderr


def test_a_key_in_the_environment_sends_nothing():
    with scripted_model(setting="UNUSED") as server:
        assert (generate(*TWO).status, server.requests) == (0, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "nothing to write about"),
        (("absent.md",), "absent.md"),
        (("earth.md", "absent.md"), "absent.md"),
        (("empty.md",), "empty.md"),
        (("binary.md",), "binary.md"),
        (("--text", " "), "no text"),
        (("earth.md", "-n", 0), "not 0"),
        (("earth.md", "-n", "ten"), "--count"),
        (("earth.md", "--types", "essay"), "essay"),
        (("earth.md", "--difficulty", "brutal"), "brutal"),
        (("earth.md", "--concurrency", 0), "--concurrency"),
        (("earth.md", "--model", "gpt"), "gpt"),
        (("earth.md", "--section", "Comets"), "Comets"),
        (("earth.md", "-o", "exam.xyz"), "xyz"),
        (("earth.md", "-o", "earth.md"), "overwrite the input"),
        (("--topic", "Tides", "--pages", 3), "need material"),
        (("--topic", "Tides", "--model", "builtin"), "needs material"),
    ],
)
def test_bad_input_gets_one_line_and_status_2_before_any_call(arguments, cause):
    saved()
    Path("empty.md").touch()
    Path("binary.md").write_bytes(bytes(range(256)) * 20)
    with scripted_model() as server:
        result = examsmith("generate", *arguments)
    assert (result.status, result.stdout, result.stderr.count("\n"), server.requests) == (2, "", 1, [])
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\n"), ("utf-8", "\r")]
)
def test_the_encoding_and_line_ends_change_no_question(encoding, line_end):
    with scripted_model():
        clean = generate(*TWO, material=CHINESE)
        Path("earth.md").write_text(CHINESE, encoding=encoding, newline=line_end)
        assert generate("earth.md", *TWO, material=None).json["questions"] == clean.json["questions"]


def test_pasted_text_is_material():
    result = generate("--text", ENGLISH, *TWO, material=None)
    assert (result.status, result.json["title"]) == (0, "The Earth")


def test_a_damaged_file_among_several_is_named():
    Path("broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    result = generate("broken.pdf", *TWO)
    assert len(result.json["questions"]) == 2
    assert "broken.pdf: " in result.stderr


def test_with_no_output_named_three_files_are_written_and_none_is_overwritten():
    first = examsmith("generate", saved(), *TWO)
    assert first.stdout.split() == ["earth-exam.json", "earth-exam.md", "earth-exam.html"]
    assert load_exam("earth-exam.md").exam == load_exam("earth-exam.json").exam
    Path("earth-exam.json").unlink()
    Path("earth-exam.md").write_text("My edits", encoding="utf-8")
    second = examsmith("generate", saved(), *TWO)
    assert second.stdout.split() == ["earth-exam-2.json", "earth-exam-2.md", "earth-exam-2.html"]
    assert Path("earth-exam.md").read_text(encoding="utf-8") == "My edits"


def test_an_exam_with_no_question_leaves_no_unasked_file():
    result = examsmith("generate", saved(), "--types", "numeric:2")
    assert (result.status, result.stdout, list(Path().glob("*exam*"))) == (3, "", [])
    assert "Shortfall of 2 (Calculation)" in result.stderr


def test_json_prints_the_exam_files_own_bytes():
    with scripted_model():
        result = generate(*TWO, material=CHINESE)
    assert result.stdout.encode() == Path("exam.json").read_bytes()


def test_forms_are_written_on_request():
    result = examsmith("generate", saved(), *TWO, "-o", "quiz.json", "--forms", 2)
    exams = [json.loads(Path(name).read_text(encoding="utf-8")) for name in result.stdout.split()]
    assert len(exams) == 2
    assert len({frozenset(question["id"] for question in exam["questions"]) for exam in exams}) == 1


def test_what_a_format_cannot_carry_gives_status_3():
    with scripted_model():
        result = examsmith("generate", saved(), "--types", "single_choice:1,numeric:1", "-o", "quiz.aiken")
    assert result.status == 3
    assert "quiz.aiken: " in result.stderr


@pytest.mark.parametrize(("user", "material", "in_chinese"), [("en", CHINESE, True), ("zh_CN", ENGLISH, False)])
def test_the_exam_speaks_its_own_language_and_the_command_the_users(monkeypatch, user, material, in_chinese):
    monkeypatch.setenv("LANGUAGE", user)
    result = generate("--types", "numeric:1", material=material)
    with scripted_model(Reply(status=401, error="No")):
        errors = [generate(material=material).stderr, generate("--topic", "jazz", material=material).stderr]
    assert {is_chinese(text) for text in (*result.json["notices"], result.json["shortfall"][0]["reason"])} == {
        in_chinese
    }
    assert {is_chinese(text) for text in (*errors, result.stderr.splitlines()[-1])} == {not in_chinese}


@pytest.mark.system
@pytest.mark.parametrize("chapter", ["en_psychology_memory.md", "zh_computing_operating_systems.md"])
def test_a_real_chapter_gives_at_least_five_questions_with_no_key(data, chapter):
    exam = generate(data / "chapters" / chapter, material=None).json
    assert len(exam["questions"]) >= 5
    assert len(exam["questions"]) + sum(short["missing"] for short in exam["shortfall"]) == 10
    assert {statuses(question)["evidence"] for question in exam["questions"]} == {"passed"}


def test_default_files_take_a_folders_name_and_one_number_for_all_forms():
    Path("unit").mkdir()
    saved(name="unit/earth.md")
    with scripted_model():
        examsmith("generate", "unit", *TWO, "--forms", 2)
        again = examsmith("generate", "unit", *TWO, "--forms", 2, "--seed", 1)
    assert again.stdout.split()[:2] == ["unit-exam-2-A.json", "unit-exam-2-B.json"]
