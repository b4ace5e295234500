from pathlib import Path

from tests.tools.test_startup import imported

GENERIC = "kernel k<W>(w: W[N, K]) -> f32[N, K] { return dequantize(w) }"


def test_every_file_is_reported(wavesmith):
    Path("bad.ws").write_text("kernel k(x: f32[K]) -> f32[K] {\n y = nope\n return sigmod(x) }")
    outcome = wavesmith("check bad.ws absent.ws linear.ws")
    assert (outcome.status, outcome.out) == (1, "linear.ws: no errors\n")
    places = [line.partition(" error: ")[0] for line in outcome.err.splitlines() if " error: " in line]
    assert places == ["bad.ws:2:6:", "bad.ws:3:9:"] and "error: cannot read absent.ws" in outcome.err


def test_a_warning_fails_only_a_strict_check(wavesmith):
    Path("a.ws").write_text("kernel k(x: f32[K]) -> f32[K] { y = x * 2; return x }")
    outcome = wavesmith("check a.ws")
    assert (outcome.status, outcome.out) == (0, "a.ws: no errors, 1 warning(s)\n")
    assert outcome.err.startswith("a.ws:1:33: warning: 'y' is never used")
    assert wavesmith("check a.ws --strict").status == 1
    assert "'y' is never used" in wavesmith("run a.ws K=2 --device reference").err


def test_types_and_sizes_find_more(wavesmith):
    Path("g.ws").write_text(GENERIC)
    assert [wavesmith(f"check g.ws {words}").status for words in ("", "W=q4_k", "W=q4_k K=512 N=1..9")] == [0] * 3
    for words, message in [
        ("W=f16", "dequantize takes a block format"),
        ("W=q4_k K=100", "not a whole number of q4_k blocks"),
        ("K=256", "needs a type for W"),
        ("W=q4_k N=4", "needs the size of K"),
        ("W=q4_k D=4", "there is no dimension 'D'"),
    ]:
        outcome = wavesmith(f"check g.ws {words}")
        assert outcome.status == 1 and message in outcome.err


def test_it_imports_no_compiler(tmp_path):
    (tmp_path / "a.ws").write_text("const c = -2 \n kernel k<T>(x: T[M, K]) -> T[M, K] { return x * c / K }")
    (status, *modules), _ = imported(["check a.ws T=f16 K=8"], tmp_path)
    assert status == "0" and not {"mlir", "networkx", "wavesmith.planning", "wavesmith.targets"} & set(modules)
