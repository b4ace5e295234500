"""What each of ggml's ops is in our language. `c/claims.c` says which nodes reach these."""

from wavesmith.ggml.ops import attention, elementwise, matmul, moves, pads, recurrence, rope, rows, views
from wavesmith.ggml.ops.rules import RULES

__all__ = ["RULES", "attention", "elementwise", "matmul", "moves", "pads", "recurrence", "rope", "rows", "views"]
