"""The real runtime with a very small model. It tests the protocol, not what a model can write."""

import asyncio
from contextlib import contextmanager, suppress

import psutil

from examsmith.llm.local.runtime import Server
from examsmith.llm.local.server import ADDRESS_FILE, is_alive
from examsmith.llm.providers import find_provider
from examsmith.settings import load_settings
from tests.support.needs import CACHE, need

MODEL = CACHE / "smollm2-360m-instruct-q8_0.gguf"


@contextmanager
def small_model():
    """Yield its name, for --model. Its server would last as long as the tests do, so it is ended here."""
    need(MODEL.exists(), "the test model is not built: run scripts/build_test_model.py")
    try:
        yield f"local:{MODEL}"
    finally:
        for process in running_servers():
            with suppress(psutil.NoSuchProcess):
                process.kill()


@contextmanager
def llama_server():
    """Yield the settings that have `openai` reach it, as it would a user's own. It answers to any model name."""
    with small_model() as name:
        server = asyncio.run(find_provider(name, load_settings()).runtime.server())
        yield {"endpoint": f"{server.address}/v1", "openai_api_key": server.key}


def running_servers():
    """The processes that hold a model for this test's home."""
    files = load_settings().home.glob(f"running/*/{ADDRESS_FILE}")
    names = [Server.model_validate_json(file.read_bytes()).process for file in files]
    return [psutil.Process(int(name.partition("-")[0])) for name in names if is_alive(name)]
