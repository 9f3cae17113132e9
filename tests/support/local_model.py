"""A scripted llama.cpp server on loopback, which `local` then stands for. It proves plumbing, and not quality."""

import json
import math
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from examsmith.llm.local.server import ADDRESS_FILE, process_name
from examsmith.llm.providers import find_provider
from examsmith.settings import load_settings

KEY = "dummy-local-key"


def yes(probability):
    """A verdict, for a script to give."""
    return {"Yes": probability, "No": 1 - probability}


@dataclass(frozen=True)
class Raw:
    """A reply that is sent as it is. With no status, the connection is dropped."""

    status: int | None = None
    body: bytes = b""


class ScriptedLocalModel:
    """`script` is a reply, or a function from the whole prompt to one. A test may replace it at any time.

    A reply is a text, a dict of the next token's probabilities, or a `Raw`. A word counts as a token.
    If the script raises, the client gets a 500, and leaving the `with` block raises the same error.
    """

    def __init__(self, script, template=""):
        self.script = script
        self.template = template
        self.requests = []
        """The bodies that were sent to /completion."""
        self._script_errors = []

    @property
    def prompts(self):
        return [request["prompt"] for request in self.requests]

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_error):
        self._server.shutdown()
        self._server.server_close()
        if self._script_errors:
            raise self._script_errors[0]

    def answer(self, path, body):
        if path == "/props":
            return {"chat_template": self.template}
        if path == "/apply-template":
            turns = (f"<|im_start|>{turn['role']}\n{turn['content']}<|im_end|>\n" for turn in body["messages"])
            return {"prompt": "".join(turns) + "<|im_start|>assistant\n"}
        if path != "/completion":
            return _refusal(404, "File Not Found")
        self.requests.append(body)
        try:
            reply = self.script(body["prompt"]) if callable(self.script) else self.script
        except Exception as error:
            self._script_errors.append(error)
            return _refusal(500, f"The script raised {error!r}")
        return reply if isinstance(reply, Raw) else _completion(body, reply)


def stand_in(url, key=KEY, settings=None, name="local"):
    """Have the model of this name be on disk, and already running at `url`, for every process of the home."""
    provider = find_provider(name, settings or load_settings())
    provider.model.path.parent.mkdir(parents=True, exist_ok=True)
    provider.model.path.touch()
    folder = provider.runtime.log.parent
    folder.mkdir(parents=True, exist_ok=True)
    facts = {"address": url, "key": key, "process": process_name(psutil.Process())}
    (folder / ADDRESS_FILE).write_text(json.dumps(facts), "utf-8")


@pytest.fixture
def local_model():
    """`local_model(script)` starts a `ScriptedLocalModel`, which `local` and `auto` then mean."""
    with ExitStack() as stack:

        def start(script, settings=None, **options):
            model = stack.enter_context(ScriptedLocalModel(script, **options))
            stand_in(model.url, settings=settings)
            return model

        yield start


def _completion(request, reply):
    shares = reply if isinstance(reply, dict) else {(reply.split() or [""])[0]: 1.0}
    text, stop_type = max(shares, key=shares.get) if isinstance(reply, dict) else reply, "eos"
    for stop in request.get("stop", ()):
        if stop in text:
            text, stop_type = text.partition(stop)[0], "word"
    if len(words := text.split(" ")) > request["n_predict"]:
        text, stop_type = " ".join(words[: request["n_predict"]]), "limit"
    timings = {"prompt_n": len(request["prompt"].split()), "predicted_n": len(text.split())}
    completion = {"content": text, "stop_type": stop_type, "timings": timings}
    if request.get("n_probs"):
        top = [{"token": token, "logprob": math.log(share)} for token, share in shares.items() if share > 0]
        completion["completion_probabilities"] = [{"top_logprobs": top}]
    return completion


def _refusal(status, message):
    return Raw(status, json.dumps({"error": {"code": status, "message": message}}).encode())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # A client that timed out or was cancelled has hung up.
            super().handle()

    def log_message(self, *_arguments):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        has_key = self.headers["Authorization"] == f"Bearer {KEY}"
        reply = self.server.model.answer(self.path, body) if has_key else _refusal(401, "Invalid API Key")
        reply = reply if isinstance(reply, Raw) else Raw(200, json.dumps(reply).encode())
        if reply.status is None:
            raise ConnectionAbortedError
        self.send_response(reply.status)
        self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        self.wfile.write(reply.body)

    def do_GET(self):
        self.do_POST()
