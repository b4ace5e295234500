"""What a launch costs, in cycles, in each of the cost models.

The figures differ because each was fitted together with the other constants of its own model, and some include the
launch's work. To change one is to change which plans win.
"""

from __future__ import annotations

from wavesmith.targets.target import MainLoop, Rates


def of_interleaved_matmul(rates: Rates, costs: MainLoop, launches: int) -> float:
    """Returns the cost of starting this many launches, without their work."""
    return launches * 1000 * costs.launch_microseconds * rates.gigahertz


def of_attention(rates: Rates) -> float:
    """Returns the cost of starting a launch, without its work."""
    return rates.launch_cycles


def of_combining_keys(rates: Rates) -> float:
    """Returns the cost of split-KV's second launch, with its waits for memory but not its traffic."""
    return of_attention(rates) + 3.5 * rates.memory_latency_cycles


def of_one_pass(rates: Rates) -> float:
    """Returns the cost, without its traffic, of a launch that adds split-K partials or decodes weights.

    Such a launch waits for memory three times: to start, to load and to store.
    """
    return 3 * rates.memory_latency_cycles


def of_quantizing(rates: Rates) -> float:
    """Returns the whole cost of a launch that only quantizes the few tokens of a decode matmul."""
    return 10 * rates.memory_latency_cycles
