"""Gives llama.cpp a batch of each kind whose graph may need other kernels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from wavesmith.ggml.session import Session, Settings
from wavesmith.tools import terminal

# Beyond these, a longer context takes no other kernel. Without flash attention, small products have a kernel of their
# own, which serves one token of a narrow model for long.
_LONG_CONTEXT, _LONG_CONTEXT_OF_MATMULS = 2048, 16384


class Batch(NamedTuple):
    sequences: int
    tokens: int
    """Of each sequence."""
    outputs: int
    earlier: tuple[int, ...] = ()
    """The sequences that have begun, in the order in which they did."""


def context_for(most_tokens: int, most_sequences: int, flash_attention: str) -> int:
    """Returns the context that `decode_all` needs."""
    return _long_context(flash_attention) + most_tokens + sum(_range_ends(most_tokens)) + most_sequences


def decode_all(session: Session, settings: Settings) -> None:
    batches = list(_short_batches(settings, session.is_recurrent))
    for batch in terminal.progress(batches, len(batches), "tried", "batches"):
        session.forget()
        if batch.earlier:
            _decode(session, list(batch.earlier), 0)
        _decode(session, _owners(batch.sequences, batch.tokens), batch.outputs)
    for sequences in range(1, settings.sequences + 1):
        session.forget()
        for _ in range(-(-_long_context(settings.flash_attention) // settings.batch)):
            _decode(session, [0] * settings.batch, 0)
        for tokens in _range_ends(settings.batch // sequences):
            _decode(session, _owners(sequences, tokens), 1)
    if session.shift(0):
        _decode(session, [0], 1)


def _long_context(flash_attention: str) -> int:
    return _LONG_CONTEXT_OF_MATMULS if flash_attention == "off" else _LONG_CONTEXT


def _range_ends(most: int) -> list[int]:
    return sorted({min(2**power + more, most) for power in range(most.bit_length()) for more in (0, 1)})


def _short_batches(settings: Settings, is_recurrent: bool) -> Iterator[Batch]:
    for sequences in range(1, settings.sequences + 1):
        for earlier in _histories(sequences, settings.sequences) if is_recurrent else [()]:
            for tokens in range(1, settings.batch // sequences + 1):
                total = sequences * tokens
                yield from (Batch(sequences, tokens, count, earlier) for count in sorted({0, 1, min(2, total), total}))


def _histories(active: int, most: int) -> Iterator[tuple[int, ...]]:
    """A recurrent model clears a new sequence's state, and moves the states of idle ones from among the active ones."""
    *first, last = range(active)
    for count in range(min(most - active, 2) + 1 if first else 1):
        idle = range(active, active + count)
        yield from [(*first, *idle), (*first, *idle, last)]


def _owners(sequences: int, tokens: int) -> list[int]:
    return [sequence for sequence in range(sequences) for _ in range(tokens)]


def _decode(session: Session, sequences: list[int], outputs: int) -> None:
    session.decode([0] * len(sequences), sequences, [False] * (len(sequences) - outputs) + [True] * outputs)
