"""Lowers linear_attention."""
