"""Build the small chat model that system tests run in llama.cpp: `python scripts/build_test_model.py`."""

import os
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download

from examsmith.llm.local.conversion import convert

REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
CACHE = Path(os.environ.get("EXAMSMITH_TEST_CACHE") or Path(__file__).parents[1] / ".cache")
TARGET = CACHE / "smollm2-360m-instruct-q8_0.gguf"


def main():
    if not TARGET.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            folder = Path(snapshot_download(REPOSITORY, allow_patterns=FILES, local_dir=scratch))
            convert(folder, folder / TARGET.name, bits=8)
            (folder / TARGET.name).replace(TARGET)  # Only a whole file gets the name that the next run looks for.
    print(TARGET)


if __name__ == "__main__":
    main()
