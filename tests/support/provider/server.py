"""The server: it records each request, and streams the reply that the script gives for it."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.provider.exchange import Reply, Request
from tests.support.provider.protocols import protocol_of

PROVIDERS = ("openai", "dashscope", "ollama", "anthropic", "bedrock")
KEY = "dummy-key-0123456789"


class ScriptedProvider:
    """`script` is a reply (text, a dict or a `Reply`), a function from a `Request` to one, or a list of those.

    A list is used in turn, and its last entry answers all later requests. Every reply waits `delay` seconds.
    If the script raises, the client gets a 400, and leaving the `with` block raises the same error.
    """

    def __init__(self, script, delay=0.0):
        self.requests = []
        self.most_at_once = 0
        self._open = []
        self._script = script if isinstance(script, list) else [script]
        self._delay = delay
        self._script_errors = []
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        if self._script_errors:
            raise self._script_errors[0]

    def env(self, provider):
        """The variables that point a provider here, with a dummy key and with retries that hardly wait."""
        variables = {
            "openai": {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{self.url}/v1"},
            "dashscope": {"DASHSCOPE_API_KEY": KEY, "DASHSCOPE_BASE_URL": f"{self.url}/compatible-mode/v1"},
            "ollama": {"OLLAMA_HOST": self.url},
            "anthropic": {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url},
            "bedrock": {
                "AWS_ACCESS_KEY_ID": "DUMMYKEYID",
                "AWS_SECRET_ACCESS_KEY": KEY,
                "AWS_REGION": "us-east-1",
                "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": self.url,
                "AWS_EC2_METADATA_DISABLED": "true",
            },
        }
        return {**variables[provider], "EXAMSMITH_RETRY_WAIT": "0.002"}

    def answer(self, request, connection):
        with self._lock:
            entry = self._script[min(len(self.requests), len(self._script) - 1)]
            self.requests.append(request)
            self._open = [pair for pair in self._open if _is_open(*pair)] + [(request, connection)]
            self.most_at_once = max(self.most_at_once, len(self._open))
        try:
            reply = entry(request) if callable(entry) else entry
        except Exception as error:
            self._script_errors.append(error)
            reply = Reply(status=400, error=f"The script raised {error!r}")
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        self.wait(self._delay + reply.stall)
        return reply

    def wait(self, seconds):
        """True once the server is closing."""
        return self._closing.wait(seconds)


def together(count, reply):
    """A script whose first `count` requests wait for each other, so that they overlap however slow the machine is."""
    everyone = threading.Barrier(count, timeout=30)

    def wait_for_the_others(request):
        everyone.wait()
        return reply(request) if callable(reply) else reply

    return [wait_for_the_others] * count + [reply]


def _is_open(request, connection):
    """A request ends with its reply, or when a client that was cancelled hangs up. Windows sees only the reply."""
    if request.replied_at is not None:
        return False
    try:
        return not hasattr(socket, "MSG_DONTWAIT") or bool(connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT))
    except OSError as error:
        return isinstance(error, BlockingIOError)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # A client that timed out or was cancelled has hung up.
            super().handle()

    def log_message(self, *_arguments):
        pass

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(data := self.rfile.read(length)) < length:  # The client was killed half-way.
            raise ConnectionAbortedError
        body = json.loads(data)
        protocol = protocol_of(self.path)
        if not protocol:
            self.send_error(404)
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, received_at=time.perf_counter(), **protocol.read(self.path, body))
        reply = self.server.provider.answer(request, self.connection)
        try:
            if reply.status == 200 and isinstance(reply.error, str):
                self._stream(protocol, request, reply)
            else:
                self._refuse(protocol, request, reply)
        except ConnectionError:
            request.hung_up.set()
            raise
        finally:
            request.replied_at = request.replied_at or time.perf_counter()

    def _refuse(self, protocol, request, reply):
        headers, body = protocol.error(reply)
        body = body if isinstance(reply.error, str) else reply.error
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        request.replied_at = time.perf_counter()
        self._begin(reply, {"Content-Type": "application/json", "Content-Length": str(len(data)), **headers})
        self.wfile.write(data)

    def _stream(self, protocol, request, reply):
        events = list(protocol.events(reply))
        half = len(events) // 2
        self._begin(reply, {"Content-Type": protocol.content_type, "Transfer-Encoding": "chunked"})
        self._send(events[:half])
        self.server.provider.wait(reply.pause)
        if reply.held:
            self._hold(events[half - 1])
        # Noted before the last bytes go, or the client's next request could seem to overlap this one.
        request.replied_at = time.perf_counter()
        if reply.cut is True:
            self.close_connection = True
        elif reply.cut:
            self._send([b""])
        else:
            self._send([protocol.error_event(reply), b""] if reply.error else [*events[half:], b""])

    def _hold(self, event):
        while not self.server.provider.wait(0.01):
            self._send([event])

    def _begin(self, reply, headers):
        self.send_response(reply.status)
        for name, value in {**headers, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, chunks):
        self.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks))
