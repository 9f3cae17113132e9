"""Convert a publisher's safetensors to GGUF. llama.cpp's own converter needs torch, and ours only two architectures."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Quantization = gguf.GGMLQuantizationType

# By the hub's `model_type`: llama.cpp's names for the architecture and for the pre-tokenizer.
_ARCHITECTURES = {"smollm3": (gguf.MODEL_ARCH.SMOLLM3, "llama-bpe"), "llama": (gguf.MODEL_ARCH.LLAMA, "smollm")}
# Few enough weights to stay in the processor's cache, so that memory use is small and numpy is quick.
_WEIGHTS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class _Tensor:
    name: str
    file: Path
    offset: int
    shape: tuple[int, ...]


def convert(folder: Path, target: Path, bits: int) -> None:
    """Write the model in `folder` with 4 or 8 bits a weight. Raises `ValueError` if the files are not as expected."""
    config = _read_json(folder / "config.json")
    architecture, pre_tokenizer = _ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0 if bits == 4 else gguf.LlamaFileType.MOSTLY_Q8_0)
    _add_architecture(writer, config)
    _add_tokenizer(writer, config, folder, pre_tokenizer)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = {tensor: _quantization(tensor, bits) for tensor in _tensors(folder)}
    for tensor, kind in tensors.items():
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
        name = names.get_name(tensor.name, try_suffixes=(".weight",))
        writer.add_tensor_info(str(name), shape, np.dtype(np.uint8), math.prod(shape), kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor, kind in tensors.items():
            writer.write_tensor_data(_quantized(_weights(tensor, config), kind))
    finally:
        writer.close()


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], folder: Path, pre_tokenizer: str) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(ids, key=ids.__getitem__)
    kinds = {
        text: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = _read_json(folder / "tokenizer_config.json").get("chat_template")
    writer.add_chat_template(template or (folder / "chat_template.jinja").read_text("utf-8"))


def _tensors(folder: Path) -> Iterator[_Tensor]:
    """The safetensors library gives numpy no bfloat16, and otherwise reads a whole file into memory."""
    for file in sorted(folder.glob("*.safetensors")):
        with file.open("rb") as stream:
            length = int.from_bytes(stream.read(8), "little")
            header = json.loads(stream.read(min(length, file.stat().st_size)))
        header.pop("__metadata__", None)
        for name, entry in sorted(header.items()):
            if entry["dtype"] != "BF16":
                raise ValueError(f"{name} is {entry['dtype']}, not BF16")
            yield _Tensor(name, file, 8 + length + entry["data_offsets"][0], tuple(entry["shape"]))


def _quantization(tensor: _Tensor, bits: int) -> Quantization:
    if len(tensor.shape) == 1:
        return Quantization.F32
    # The embedding also gives each token's probability, which verdicts are read from.
    return Quantization.Q4_0 if bits == 4 and "embed_tokens" not in tensor.name else Quantization.Q8_0


def _weights(tensor: _Tensor, config: dict[str, Any]) -> NDArray[np.uint16]:
    weights = np.fromfile(tensor.file, "<u2", math.prod(tensor.shape), offset=tensor.offset).reshape(tensor.shape)
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    if count := heads.get(tensor.name.split(".")[-2]):
        # The hub's files pair each row of a head with the one half a head on; llama.cpp pairs neighbours.
        return weights.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    return weights


def _quantized(weights: NDArray[np.uint16], kind: Quantization) -> NDArray[Any]:
    rows = np.atleast_2d(weights)
    step = max(1, _WEIGHTS_AT_ONCE // rows.shape[1])
    # A bfloat16 is the upper half of a float32.
    parts = ((rows[at : at + step].astype(np.uint32) << 16).view(np.float32) for at in range(0, len(rows), step))
    return np.concatenate([gguf.quantize(part, kind) for part in parts])


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))
