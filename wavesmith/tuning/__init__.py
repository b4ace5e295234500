"""Tuning tables, and how they are made.

`table` is the file, and `keys` says which of its entries is for an op. `candidates` and `building` fill a `pack` with
code on one machine; `samples` and `racing` check and time it on another, which needs NumPy alone.
"""
