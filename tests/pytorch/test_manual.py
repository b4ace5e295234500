from tests.tools.test_manual import blocks


def test_the_python_runs_as_written(tmp_path):
    text = "".join(blocks("pytorch.md", "python"))
    exec(text.replace('"kernels"', repr(str(tmp_path))), {})
