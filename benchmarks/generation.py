"""What ten questions cost against a scripted server with a fixed delay, and what a repeat costs.

python -m benchmarks.generation --data DIR [--provider NAME]...
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.provider import PROVIDERS, ScriptedProvider
from tests.support.writer import SoundModel

DELAY = 2.0
QUESTIONS = 10
# One call plans, and then each question is written and solved.
CALLS, MOST_DELAYS = 1 + 2 * QUESTIONS, 3.5
CHAPTER = Path("chapters", "en_psychology_memory.md")


def measure(chapter: Path, provider: str) -> bool:
    """The whole command runs twice, as a process of its own, on a new home."""
    with tempfile.TemporaryDirectory() as home, ScriptedProvider(SoundModel(), DELAY) as server:
        environment = without_settings() | server.env(provider) | {"EXAMSMITH_HOME": home, "EXAMSMITH_OFFLINE": "1"}
        command = [sys.executable, "-m", "examsmith", "generate", str(chapter.resolve()), "-n", str(QUESTIONS)]
        command += ["--model", f"{provider}:scripted"]

        def run() -> float:
            start = time.perf_counter()
            done = subprocess.run(command, env=environment, cwd=home, capture_output=True, encoding="utf-8")
            if done.returncode:
                raise SystemExit(f"The command ended with status {done.returncode}:\n{done.stderr}")
            return time.perf_counter() - start

        first = run()
        calls = len(server.requests)
        span = max(request.replied_at for request in server.requests) - server.requests[0].received_at
        repeat = run()
        repeat_calls = len(server.requests) - calls
    met = calls == CALLS and span <= MOST_DELAYS * DELAY and repeat_calls == 0
    print(
        f"{provider:10} {calls} calls, {span / DELAY:.2f} delays, {first:.1f} s in all; "
        f"repeat {repeat_calls} calls, {repeat:.1f} s: {'met' if met else 'MISSED'}"
    )
    return met


def without_settings() -> dict[str, str]:
    """The user's own models and keys must play no part."""
    own = ("EXAMSMITH_", "OPENAI_", "ANTHROPIC_", "DASHSCOPE_", "OLLAMA_", "AWS_")
    return {name: value for name, value in os.environ.items() if not name.upper().startswith(own)} | {"NO_PROXY": "*"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--provider", action="append", choices=PROVIDERS, help="default: one for each SDK")
    arguments = parser.parse_args()
    print(
        f"{QUESTIONS} questions, {DELAY:g} s a reply. Targets: {CALLS} calls, at most {MOST_DELAYS} delays "
        "from the first request to the last reply, and 0 calls for a repeat."
    )
    providers = arguments.provider or ["openai", "anthropic", "bedrock"]
    if [provider for provider in providers if not measure(arguments.data / CHAPTER, provider)]:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
