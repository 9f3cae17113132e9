import re
from pathlib import Path

import pytest

from examsmith.errors import InputError
from examsmith.settings import Settings, load_settings, variables_of
from tests.support.needs import ROOT


def save(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))


def test_a_key_in_the_environment_does_not_choose_a_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    assert load_settings().model == "auto"


def test_flags_win_over_the_environment_and_that_over_dotenv(monkeypatch):
    save("EXAMSMITH_MODEL=a:file\nEXAMSMITH_REGION=file\nEXAMSMITH_TIMEOUT=5\nEXAMSMITH_THINKING=1\n")
    monkeypatch.setenv("EXAMSMITH_MODEL", "a:environment")
    monkeypatch.setenv("EXAMSMITH_REGION", "environment")
    monkeypatch.setenv("EXAMSMITH_TIMEOUT", "")
    settings = load_settings(model="a:flag", region=None, thinking=False)
    assert (settings.model, settings.region, settings.timeout, settings.thinking) == ("a:flag", "environment", 5, False)


def test_well_known_variables_have_no_prefix():
    save("PARSE_RETRY_LIMIT=0\nLOG_LEVEL=warn\nHF_ENDPOINT=https://mirror\nAWS_DEFAULT_REGION=eu-west-1\nMODEL=x\n")
    settings = load_settings()
    assert (settings.parse_retry_limit, settings.log_level, settings.model) == (0, "WARNING", "auto")
    assert (settings.hf_endpoint, settings.aws_region) == ("https://mirror", "eu-west-1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
def test_dotenv_is_read_as_notepad_saves_it(encoding):
    save("EXAMSMITH_MODEL=ollama:qwen3\r\n# 我的模型设置\r\nEXAMSMITH_EMBEDDING_MODEL=D:\\模型\r\n", encoding)
    settings = load_settings()
    assert (settings.model, settings.embedding_model) == ("ollama:qwen3", "D:\\模型")


@pytest.mark.parametrize(
    "line",
    [
        "export EXAMSMITH_MODEL=a:b",
        "  EXAMSMITH_MODEL = 'a:b'  # mine",
        'examsmith_model="a:b"',
        "NAME=b\nEXAMSMITH_MODEL=a:${NAME}",
        "another program's line\nEXAMSMITH_MODEL=a:b",
    ],
)
def test_dotenv_is_read_as_people_type_it(line):
    save(line)
    assert load_settings().model == "a:b"


@pytest.mark.parametrize("path", [r"C:\new\table", r"\\server\models", r".\bert"])
def test_a_windows_path_in_quotes_keeps_its_backslashes(path):
    save(f'EXAMSMITH_EMBEDDING_MODEL="{path}"')
    assert load_settings().embedding_model == path


def test_home_may_start_with_a_tilde(monkeypatch):
    monkeypatch.setenv("EXAMSMITH_HOME", "~/exams")
    assert load_settings().home == Path.home() / "exams"


@pytest.mark.parametrize(
    "line",
    [
        "OPENAI_API_KEY: sk-1",
        "OPENAI_API_KEY＝sk-1",
        'OPENAI_API_KEY="sk-1',
        "set OPENAI_API_KEY=sk-1",
        '$env:OPENAI_API_KEY="sk-1"',
    ],
)
def test_a_broken_line_is_named_and_not_passed_over(line):
    save(f"# Keys\n\n{line}\n")
    with pytest.raises(InputError) as caught:
        load_settings()
    assert str(caught.value) == ".env:3: This line cannot be read. Write it as OPENAI_API_KEY=value."


def test_a_folder_named_dotenv_is_not_settings():
    Path(".env").mkdir()
    assert load_settings().model == "auto"


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [
        ("EXAMSMITH_CONCURRENCY", "0", "a whole number, 1 or more"),
        ("EXAMSMITH_MAX_TOKENS", "4k", "a whole number, 1 or more"),
        ("EXAMSMITH_TEMPERATURE", "0,7", "a number from 0 to 2"),
        ("EXAMSMITH_TEMPERATURE", "nan", "a number from 0 to 2"),
        ("EXAMSMITH_TIMEOUT", "inf", "a number of seconds, above 0 and at most 86400"),
        ("EXAMSMITH_THINKING", "maybe", "1 or 0"),
        ("EXAMSMITH_PUBLIC_URL", "exams.example.org", "an address such as https://exams.example.org, with no path"),
        ("EXAMSMITH_PUBLIC_URL", "http://example.org/a", "an address such as https://exams.example.org, with no path"),
        ("EXAMSMITH_HOME", "~no-such-user/exams", "a folder, with ~ only for a user who exists"),
        ("PARSE_RETRY_LIMIT", "-1", "a whole number, 0 or more"),
        ("LOG_LEVEL", "LOUD", "DEBUG, INFO, WARNING or ERROR"),
    ],
)
def test_a_bad_value_is_one_line_that_names_its_variable(monkeypatch, variable, value, expected):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError) as caught:
        load_settings()
    assert str(caught.value) == f"{variable} is '{value}', but must be {expected}."


def test_a_bad_value_says_where_it_came_from():
    save("EXAMSMITH_MAX_TOKENS=many")
    with pytest.raises(InputError, match=r"^\.env: EXAMSMITH_MAX_TOKENS is 'many'"):
        load_settings()
    with pytest.raises(InputError, match=r"^--max-tokens \(EXAMSMITH_MAX_TOKENS\) is 0"):
        load_settings(max_tokens=0)


def test_aws_credentials_from_two_places_are_not_mixed(monkeypatch):
    save("AWS_ACCESS_KEY_ID=FILE\nAWS_SESSION_TOKEN=file\nAWS_REGION=eu-west-1\n")
    monkeypatch.setenv("AWS_PROFILE", "school")
    settings = load_settings()
    assert (settings.aws_profile, settings.aws_region) == ("school", "eu-west-1")
    assert (settings.aws_access_key_id, settings.aws_session_token) == (None, None)


def test_keys_do_not_show_in_settings():
    secret = [
        name for field in Settings.model_fields for name in variables_of(field) if re.search("KEY|_TOKEN(_|$)", name)
    ]
    save("".join(f"{name}=hidden-value\n" for name in secret))
    settings = load_settings()
    assert settings.openai_api_key.get_secret_value() == "hidden-value"
    assert "hidden-value" not in f"{settings} {settings!r} {settings.model_dump_json()}"


def test_the_example_file_lists_every_setting_with_a_valid_value():
    example = (ROOT / ".env.example").read_text(encoding="utf-8")
    usual = load_settings()
    save(example)
    assert load_settings() == usual
    assert [field for field in Settings.model_fields if f"# {variables_of(field)[0]}=" not in example] == []
    save(re.sub(r"(?m)^# (?=\w+=)", "", example))
    assert load_settings().concurrency == 12


def test_a_misspelt_setting_is_not_passed_over():
    with pytest.raises(TypeError, match="modle"):
        load_settings(modle="ollama:qwen3")
