"""Later passes take a trial's code, and get the bytes that they would have made themselves."""

import pytest

from wavesmith import compiler, frontend
from wavesmith.lowering import reuse

SOURCES = [
    "kernel k(x: f16[M, 256], w: q4_0[64, 256]) -> f16[M, 64] { return softmax(matmul(x * 2, w)) }",
    "kernel k(q: f16[1, 1, M, 32], c: f16[1, 1, M, 32]) -> f16[1, 1, M, 32] { return attention(q, c, c) }",
]


@pytest.mark.parametrize("source", SOURCES)
def test_a_trial_s_code_is_that_of_the_passes(source):
    def built(after):
        module = compiler.graph(frontend.parse(source), "k", "gfx950", {"M": 100}, whole_variant=True)
        compiler.run_passes(module, through="legalize-tiles")
        after()
        kept = len(reuse.LOWERED), len(reuse.LLVM)
        bundle = compiler.build(module).bundle
        return bundle, (kept[0] - len(reuse.LOWERED), kept[1] - len(reuse.LLVM))

    (reusing, taken), (afresh, none) = built(lambda: None), built(reuse.forget)
    assert (taken, none) == ((1, 1), (0, 0))
    assert reusing == afresh
