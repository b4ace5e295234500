"""What ggml and llama.cpp name besides the built-in formats, so that such a name is not taken for a misspelling."""

from __future__ import annotations

from collections.abc import Iterable

from wavesmith.errors import suggestion

SHARED_IDS = (42, 43)
"""The type ids to which forks give other layouts. Only a file's sizes tell which it holds."""
REMOVED = {
    4: "q4_2",
    5: "q4_3",
    31: "q4_0_4_4",
    32: "q4_0_4_8",
    33: "q4_0_8_8",
    36: "iq4_nl_4_4",
    37: "iq4_nl_4_8",
    38: "iq4_nl_8_8",
}
"""The types that ggml once had, by id."""
_NUMBERS = ("i8", "i16", "i32", "i64", "f64")
_MIXES = (
    *("q2_k_s", "q3_k_s", "q3_k_m", "q3_k_l", "q4_k_s", "q4_k_m", "q5_k_s", "q5_k_m"),
    *("iq2_m", "iq3_xs", "iq3_m", "mxfp4_moe"),
)


def unknown_format(name: str, what: str, known: Iterable[str]) -> str:
    """Says why no format has this name. `what` is the message's word for a format."""
    if name.lower() in REMOVED.values():
        return f"'{name}' is a type that ggml has removed, and no built-in format describes it"
    if name.lower() in _NUMBERS:
        return f"'{name}' is one of ggml's plain types, and no built-in format describes it"
    if name.lower() in _MIXES:
        return f"'{name}' is llama.cpp's name for a model that mixes several formats; name that of the tensor"
    return f"unknown {what} '{name}'{suggestion(name, known)}"
