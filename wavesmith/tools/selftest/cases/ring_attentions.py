"""The cases of attention on warpgroup MMAs: a ring's rounds and copies, and the kernel that has no producer waves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wavesmith.tools.selftest.cases.common import Case, attention


def cases() -> Iterator[Case]:
    for name, options, schedule, sizes in (
        ("sections", "causal = true", "waves = 4", {"B": 7, "H": 21, "G": 3, "S": 400, "T": 430, "D": 16}),
        ("rounds", "causal = false", "waves = 12", {"B": 9, "H": 16, "G": 16, "S": 200, "T": 300, "D": 48}),
        ("one-query-stage", "causal = true", "waves = 8", {"B": 3, "H": 32, "G": 8, "S": 200, "T": 150, "D": 256}),
        ("window", "window = 100", "waves = 8", {"B": 3, "H": 32, "G": 8, "S": 260, "T": 300, "D": 72}),
        ("empty-splits", "causal = true", "splits = 7", {"B": 11, "S": 3, "T": 200, "D": 128}),
    ):
        yield attention(f"attention-ring-{name}", "f16", options, "", f"staging = ring, {schedule}", **sizes)
    lengths = [0, 1, 130, 300]
    unused = attention("attention-ring-unused-slots", "f16", "kv_lengths = lengths", B=4, S=20, T=300, lengths=lengths)
    values = np.random.default_rng(0).standard_normal((4, 2, 300, 64)).astype(np.float16)
    values = np.where(np.arange(300)[:, None] < np.reshape(lengths, (4, 1, 1, 1)), values, np.float16(np.nan))
    yield replace(unused, given={**unused.given, "k": values, "v": values})
    for mode in ("none", "groups"):
        schedule = f"staging = direct, interleave = {mode}"
        yield attention(f"attention-direct-{mode}", "bf16", "causal = true", schedule=schedule, S=130, T=460)
