"""No image is built here. These tests keep the files in step with the product that they start."""

import json
import re
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml
from typer.main import get_command

from examsmith.cli.main import app
from examsmith.settings import Settings, variables_of
from examsmith.store.postgresql import Postgresql
from tests.support.needs import ROOT

DOCKERFILE = (ROOT / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", "")
COMPOSE = (ROOT / "compose.yaml").read_text(encoding="utf-8")
SERVICES = yaml.safe_load(COMPOSE)["services"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def instruction(name):
    return re.search(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)[1]


def parsed(words):
    """The command's options. One that the product does not know raises."""
    return get_command(app).commands[words[0]].make_context(words[0], words[1:]).params


HEALTH_CHECK = json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2])
PORT = int(instruction("EXPOSE"))


@pytest.mark.parametrize("words", [json.loads(instruction("CMD")), SERVICES["serve"]["command"]])
def test_the_web_app_listens_on_the_port_that_is_published(words):
    options = parsed(words)
    assert (options["host"], options["port"], options["no_browser"]) == ("0.0.0.0", PORT, True)
    assert SERVICES["serve"]["ports"] == [f"{PORT}:{PORT}"]
    assert json.loads(instruction("ENTRYPOINT")) == list(PROJECT["scripts"])


def test_the_workers_do_what_the_web_app_leaves():
    assert parsed(SERVICES["serve"]["command"])["slots"] == 0
    assert parsed(SERVICES["worker"]["command"])["slots"] != 0
    assert SERVICES["worker"]["environment"] == SERVICES["serve"]["environment"]


def test_every_variable_is_one_of_our_settings():
    known = {name for field in Settings.model_fields for name in variables_of(field)}
    assert set(re.findall(r"EXAMSMITH_\w+", DOCKERFILE + COMPOSE)) <= known


def test_the_address_names_the_database_that_is_made():
    address = SERVICES["serve"]["environment"]["EXAMSMITH_DATABASE_URL"]
    made, url = SERVICES["database"]["environment"], Postgresql(address).engine.url
    assert url.host in SERVICES
    assert [url.username, url.password, url.database] == [
        made[f"POSTGRES_{part}"] for part in ("USER", "PASSWORD", "DB")
    ]
    assert url.password.startswith("${POSTGRES_PASSWORD:?")  # It has no default.


def test_the_build_is_given_what_an_install_needs_and_no_more():
    lines = (ROOT / ".dockerignore").read_text(encoding="utf-8").splitlines()
    given = {line[1:] for line in lines if line.startswith("!")}
    assert "*" in lines
    assert given == {"src", "pyproject.toml", "constraints.txt", "LICENSE", PROJECT["readme"]}


@pytest.mark.parametrize(("status", "exit_status"), [(200, 0), (503, 1)])
def test_the_health_check_passes_only_a_healthy_server(status, exit_status):
    class Health(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(status if self.path == "/health" else 404)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Health) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        code = HEALTH_CHECK[-1].replace(f", {PORT})", f", {server.server_port})")
        assert code != HEALTH_CHECK[-1]
        done = subprocess.run([sys.executable, "-S", "-c", code], capture_output=True, check=False, timeout=60)
    assert (done.returncode, done.stderr) == (exit_status, b"")
