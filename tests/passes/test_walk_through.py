"""docs/extend/irs.md says what the compiler does."""

import re
from pathlib import Path

from wavesmith.ir.tile.ops import OPS
from wavesmith.tools.cli import main

PAGE = (Path(__file__).parents[2] / "docs/extend/irs.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```(\w*)\n(.*?)```", PAGE, re.DOTALL)


def without_types(line):
    return re.sub(r" : i64| -> .*(?= \{$)| : [(!t].*", "", line).strip()


def test_the_excerpts_are_from_the_dumps(tmp_path, monkeypatch):
    (_, source), (_, command), *excerpts = BLOCKS
    monkeypatch.chdir(tmp_path)
    Path("linear.ws").write_text(source)
    assert main(command.split()[1:]) == 0
    names = ["3-legalize-tiles", "4-lower", "8-insert-barriers", "9-tile-to-lane"]
    for name, (_, excerpt) in zip(names, excerpts, strict=True):
        dump = "\n".join(map(without_types, Path(f"stages/{name}.mlir").read_text().splitlines()))
        pieces = "\n".join(line.strip() for line in excerpt.splitlines()).split("...")
        assert re.search(".*".join(re.escape(piece.strip()) for piece in pieces), dump, re.DOTALL), name


def test_the_table_has_every_op_of_tile_ir():
    table = PAGE.partition("### Tile ops")[2].partition("## Lane IR")[0]
    listed = [
        name for row in re.findall(r"^\|[^|]*\|([^|]*)\|", table, re.MULTILINE) for name in re.findall(r"`(\w+)`", row)
    ]
    assert sorted(listed) == sorted(OPS)
