"""Reads the layers that other tools have quantized, by the scheme that their configuration names."""
