import re

import pytest

from tests.tools.test_manual import blocks


@pytest.mark.parametrize("page", ["run/pytorch.md", "run/torch-modules.md"])
def test_the_python_runs_as_written(tmp_path, page):
    text = "".join(blocks(page, "python"))
    exec(re.sub('"(kernels|swapped)"', lambda name: repr(str(tmp_path / name[1])), text), {})
