"""Programs that are right: kernels, imports, and files as editors save them."""

import re
from pathlib import Path

import pytest

from wavesmith.errors import FileError
from wavesmith.frontend import load, parse
from wavesmith.frontend.build import build_module
from wavesmith.ir.context import print_module

EXAMPLES = Path(__file__).parents[2] / "examples"
FORMAT = "format {} {{ block 2; v: i8[2]; value(i) = v[i] }}\n"


def graph_text(path):
    return print_module(build_module(load(path), "linear", "gfx942", {"K": 256, "N": 3}))


@pytest.mark.parametrize(
    "page", ["language", "numerics", "schedules", "formats", "tensors", "eight-bit", "layers", "attention"]
)
def test_the_programs_in_the_docs_are_valid(page):
    text = (EXAMPLES.parent / f"docs/write/{page}.md").read_text(encoding="utf-8")
    program = parse("".join(re.findall(r"(?s)\n\n```\n(.*?)```", text)))
    assert program.kernels or program.formats


def test_token_counts_stay_run_time():
    kernel = load(EXAMPLES / "ffn.ws").kernel("ffn")
    assert (kernel.runtime_dims, kernel.static_dims) == (("M",), ("D", "F"))
    assert [str(type) for type in (kernel.parameters["down"], *kernel.results)] == ["q4_k[D, F]", "f16[M, D]"]


def test_narrowing_is_explicit_and_repeated_or_unused_work_is_dropped():
    kernel = parse("""kernel k(x: f16[M, K], a: q4_0[N, K], b: Q4_0[N, K]) -> (bf16[M, N], q8_0[M, N]) {
      unused = exp(x)
      value = matmul(quantize(x, q8_1), a) + matmul(w = b, x = quantize(f16(x), Q8_1))
      return value * (1 / 4), value
    }""").kernel("k")
    kinds = [value.kind for value in kernel.values[3:]]
    assert kinds == ["quantize", "matmul", "matmul", "binary", "constant", "binary", "cast", "quantize"]
    assert kernel.values[7].attributes == {"value": 0.25}


def test_a_format_of_the_program_hides_a_built_in_one():
    program = parse("kernel k(w: q4_0[N, K]) -> f32[N, K] { return dequantize(w) }" + FORMAT.format("q4_0"))
    assert program.kernel("k").parameters["w"].format.block == 2


def test_imports_are_found_beside_their_importer_and_read_once(tmp_path):
    (tmp_path / "my formats").mkdir()
    (tmp_path / "main.ws").write_text('import "my formats/a.ws"\nimport "my formats/b.ws"')
    (tmp_path / "my formats/a.ws").write_text('import "b.ws"\n' + FORMAT.format("a"))
    (tmp_path / "my formats/b.ws").write_text('import "../main.ws"\n' + FORMAT.format("b"))
    assert list(load(tmp_path / "main.ws").formats) == ["b", "a"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(tmp_path, encoding, line_end):
    text = "# Größe × 2\n" + (EXAMPLES / "custom_format.ws").read_text().replace("  ", "\t")  # noqa: RUF001
    (tmp_path / "saved.ws").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert graph_text(tmp_path / "saved.ws") == graph_text(EXAMPLES / "custom_format.ws")


@pytest.mark.parametrize(
    ("data", "message"), [(b"GGUF\3\0\0\0", "not a text file"), (b" " * 2_000_000, "too large")], ids=["binary", "huge"]
)
def test_a_file_of_another_kind_is_refused(tmp_path, data, message):
    (tmp_path / "a.ws").write_bytes(data)
    with pytest.raises(FileError, match=message):
        load(tmp_path / "a.ws")
