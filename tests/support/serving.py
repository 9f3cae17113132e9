"""A server that does jobs: a real `examsmith serve`, or the same parts on a thread of this process."""

import asyncio
import os
import signal
import socket
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import httpx
import uvicorn

from examsmith.jobs.runner import running
from examsmith.toolbox import exam_tools
from examsmith.web.app import create_app
from tests.support.command import start_examsmith
from tests.support.web import TOKEN, Served

PATIENCE = 120


def eventually(condition):
    """What `condition()` gives, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


class Server(Served):
    """`teacher` is an httpx client that has the token."""

    def __init__(self, url):
        super().__init__(url)
        headers = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/json"}
        self.teacher = httpx.Client(base_url=url, headers=headers, timeout=PATIENCE)

    def order(self, **fields):
        """Start an exam through the API, and give its `exam_id` and `workflow_id`."""
        response = self.teacher.post("/api/exams", json=fields)
        assert response.status_code == 202, response.text
        return response.json()

    def outcome(self, exam_id):
        """The API's answer, once the exam is no longer being written."""
        return eventually(lambda: (got := self.teacher.get(f"/api/exams/{exam_id}")).status_code != 202 and got)

    def report(self, workflow_id):
        return self.teacher.get("/evaluation/report", params={"workflow_id": workflow_id}).json()["report"]


class ServerProcess(Server):
    def __init__(self, process, log):
        self.process, self._log = process, log
        with ThreadPoolExecutor(1) as reader:
            try:
                self.printed_link = reader.submit(process.stdout.readline).result(PATIENCE).strip()
            except TimeoutError:
                process.kill()
                raise
        assert self.printed_link, self.stderr()
        super().__init__(self.printed_link.partition("/?")[0])

    def stderr(self):
        """All of it, once the process has ended."""
        self._log.seek(0)
        return self._log.read().decode()

    def interrupt(self):
        """Press Ctrl-C, and give the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()


class WorkerProcess:
    def __init__(self, process, log):
        self.process, self._log = process, log

    def stderr(self):
        return self._log.read_text(encoding="utf-8")

    def ready(self):
        eventually(lambda: "Ctrl-C" in self.stderr() or self.process.poll() is not None)
        assert self.process.poll() is None, self.stderr()
        return self


@contextmanager
def worker_process(*options, **variables):
    """`examsmith worker`, with this test's environment. It starts in the background: `ready()` waits for it."""
    with TemporaryDirectory() as folder:
        log = Path(folder, "log")
        with (
            log.open("ab") as stderr,
            start_examsmith("worker", *options, env=os.environ | variables, stderr=stderr) as process,
        ):
            try:
                yield WorkerProcess(process, log)
            finally:
                process.kill()


@contextmanager
def server_process(*options, **variables):
    """`examsmith serve` on a free port, with this test's environment and the tests' token."""
    environment = os.environ | {"EXAMSMITH_TOKEN": TOKEN} | variables
    with (
        TemporaryFile("a+b") as log,
        start_examsmith("serve", "--no-browser", "--port", 0, *options, env=environment, stderr=log) as process,
    ):
        try:
            server = ServerProcess(process, log)
            with server.teacher:
                yield server
        finally:
            process.kill()


@contextmanager
def server_thread(workspace):
    """It starts much sooner than a process. One at a time: DBOS has one instance to a process."""
    app = create_app(workspace)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=1))
    ready = Future()

    async def run(listener):
        async with running(workspace, exam_tools, "test") as app.state.start_jobs:
            ready.set_result(None)
            await server.serve([listener])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        started = Server(f"http://127.0.0.1:{listener.getsockname()[1]}")
        thread = threading.Thread(target=asyncio.run, args=[run(listener)], daemon=True)
        thread.start()
        try:
            ready.result(PATIENCE)
            with started.teacher:
                yield started
        finally:
            server.should_exit = True
            thread.join()
