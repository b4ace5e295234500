import re

from tests.tools.test_manual import blocks


def test_the_python_runs_as_written(tmp_path):
    text = "".join(blocks("run/pytorch.md", "python"))
    exec(re.sub('"(kernels|swapped|floats)"', lambda name: repr(str(tmp_path / name[1])), text), {})
