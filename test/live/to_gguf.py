"""Downloads a SmolLM2 model and writes it as GGUF. conda-forge's llama.cpp comes without its converter.

Usage: to_gguf.py REPOSITORY OUTPUT
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # Teaches numpy the bfloat16 that the weights are stored in.
import numpy
from huggingface_hub import hf_hub_download
from safetensors import safe_open


def read_json(repository: str, name: str) -> dict:
    return json.loads(Path(hf_hub_download(repository, name)).read_text(encoding="utf-8"))


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict, chat_template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def interleave(weights: numpy.ndarray, heads: int) -> numpy.ndarray:
    """Transformers rotates a head's two halves against each other, and llama.cpp its neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer: gguf.GGUFWriter, path: str, config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(path, framework="numpy") as tensors:
        for name in tensors.keys():
            weights = tensors.get_tensor(name)
            layer = name.split(".")[-2]
            if layer in heads:
                weights = interleave(weights, heads[layer])
            # conda-forge's build has no AVX, and without it quantised weights are slower than whole ones.
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights.astype(numpy.float32))


def convert(repository: str, output: str) -> None:
    config = read_json(repository, "config.json")
    writer = gguf.GGUFWriter(output, "llama", use_temp_file=True)
    writer.add_name(repository)
    add_shape(writer, config)
    chat_template = read_json(repository, "tokenizer_config.json")["chat_template"]
    add_tokenizer(writer, read_json(repository, "tokenizer.json"), chat_template)
    add_tensors(writer, hf_hub_download(repository, "model.safetensors"), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
