"""GGUF files as models of `transformers`: their keys, their tensors and their tokenizer."""
