"""Servers that outlive one test, and browsers that reach them over real connections."""

import os
from contextlib import ExitStack, chdir, contextmanager
from unittest.mock import patch

import httpx

from tests.support.serving import PATIENCE, server_process
from tests.support.web import TOKEN


@contextmanager
def machine(folder, **variables):
    """`examsmith serve` with a home and temporary files of its own, and none of the developer's settings."""
    folder.mkdir(exist_ok=True)
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    own = {"EXAMSMITH_HOME": str(folder / "home"), "TMPDIR": str(folder), "EXAMSMITH_OFFLINE": "1", "LANGUAGE": "en"}
    with ExitStack() as stack:
        with patch.dict(os.environ, kept | own | variables, clear=True), chdir(folder):
            server = stack.enter_context(server_process())
        yield server


class RemoteSite:
    """As `Site`. `options` are those of `httpx.Client`."""

    def __init__(self, url, **options):
        self._url, self._options, self._browsers = url, options, []
        self.teacher = self.stranger(Authorization=f"Bearer {TOKEN}")

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        for browser in self._browsers:
            browser.close()

    def stranger(self, **headers):
        headers = {"Accept": "application/json", **headers}
        self._browsers.append(httpx.Client(base_url=self._url, headers=headers, timeout=PATIENCE, **self._options))
        return self._browsers[-1]

    def made(self, path, **body):
        """The id at the end of the address that a form leads to."""
        response = self.teacher.post(path, **body)
        assert response.status_code == 200, response.text
        return response.json()["location"].rpartition("/")[2].rpartition("=")[2]

    def imported(self, exam):
        return self.made("/_ui/exams/import", files={"quiz": ("quiz.json", exam.model_dump_json())})

    def published(self, exam, **terms):
        """The students' link."""
        return "/take/" + self.made(f"/_ui/exams/{self.imported(exam)}/publications", data=terms)
