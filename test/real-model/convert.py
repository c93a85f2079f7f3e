"""Downloads a SmolLM2 model and writes it as the GGUF file that llama.cpp serves.

llama.cpp's own converter needs PyTorch, which is many times the size of the model.

Usage: convert.py MODEL FILE
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import deserialize

ARCHITECTURE = gguf.MODEL_ARCH.LLAMA
EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def write_shape(writer: gguf.GGUFWriter, config: dict[str, int]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    vocabulary = gguf.BpeVocab(folder)
    special = {token["id"] for token in json.loads((folder / "tokenizer.json").read_bytes())["added_tokens"]}
    tokens = [token for token, _score, _kind in vocabulary.all_tokens()]
    kinds = [gguf.TokenType.CONTROL if index in special else gguf.TokenType.NORMAL for index in range(len(tokens))]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleave_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Rotary embeddings pair a head's two halves in transformers, and neighbouring rows in llama.cpp."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def write_weights(writer: gguf.GGUFWriter, folder: Path, config: dict[str, int]) -> None:
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in sorted(deserialize((folder / "model.safetensors").read_bytes())):
        # NumPy has no bfloat16, which is the upper half of a float32.
        weights = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        weights = weights.reshape(tensor["shape"])
        if (layer := name.split(".")[-2]) in heads:
            weights = interleave_halves(weights, heads[layer])
        kind = EIGHT_BITS if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        target = names.get_name(name, try_suffixes=[".weight"])
        if target is None:
            raise ValueError(f"llama.cpp has no tensor for {name}")
        writer.add_tensor(target, gguf.quantize(weights, kind), raw_dtype=kind)


def convert(model: str, file: str) -> None:
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "merges.txt", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(file, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    write_shape(writer, config)
    write_tokenizer(writer, folder)
    write_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
