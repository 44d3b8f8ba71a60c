"""Downloads SmolLM2-135M-Instruct and writes it as the GGUF file that llama.cpp loads.

Usage: make_model.py OUTPUT. The model is by Hugging Face, under the Apache 2.0 licence.
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
Tensor: TypeAlias = NDArray[np.float32]


def fetch(name: str) -> bytes:
    return Path(hf_hub_download(REPOSITORY, name)).read_bytes()


def tensors() -> Iterator[tuple[str, Tensor]]:
    """The weights are BF16, which NumPy lacks: each is the upper half of a float32."""
    raw = fetch("model.safetensors")
    (header_size,) = struct.unpack("<Q", raw[:8])
    data = memoryview(raw)[8 + header_size :]
    for name, entry in json.loads(raw[8 : 8 + header_size]).items():
        if name == "__metadata__":
            continue
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, and only BF16 can be converted.")
        start, end = entry["data_offsets"]
        halves = np.frombuffer(data[start:end], "<u2")
        yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def interleave(tensor: Tensor, heads: int) -> Tensor:
    """llama.cpp wants each rotary pair side by side."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)


def main(output: str) -> None:
    config = json.loads(fetch("config.json"))
    tokenizer = json.loads(fetch("tokenizer.json"))
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name("SmolLM2-135M-Instruct")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors():
        if "q_proj" in name:
            tensor = interleave(tensor, heads)
        elif "k_proj" in name:
            tensor = interleave(tensor, kv_heads)
        stored = tensor.astype("<f2") if tensor.ndim == 2 else tensor
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1])
