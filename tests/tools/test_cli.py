import pytest

from wavesmith.tools.cli import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(wavesmith, command):
    status, out, _ = wavesmith(f"{command} --help")
    assert status == 0
    assert f"example:\n  wavesmith {command}" in out


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("", 2, "commands:"),
        ("compyle", 2, "did you mean 'compile'"),
        ("compile linear.ws", 2, "required: -o"),
        ("run linear.ws --seed x", 2, "'x' is not a whole number"),
        ("explain absent.ws --target gfx942", 1, "cannot read absent.ws"),
        ("explain absent.mlir", 1, "cannot read absent.mlir"),
        ("explain linear.ws", 1, "| gfx1151 |"),
        ("explain linear.ws --target gfx94", 1, "did you mean 'gfx942'"),
        ("explain linear.ws --target gfx942 --kernel liner", 1, "did you mean 'linear'"),
        ("explain linear.ws --target gfx942 M=1", 1, "needs the size of"),
        ("explain linear.ws --target gfx942 m=1", 1, "no dimension 'm' (there are M, K, N); did you mean 'M'"),
        ("explain linear.ws --target gfx942 M=-1", 1, "M=-1 is not a size"),
        ("explain linear.ws --target gfx942 M=4..1", 1, "the range M=4..1 is empty"),
        ("explain linear.ws --target gfx942 M=1 M=2", 1, "M is given twice"),
        ("explain linear.ws --target gfx942 M", 1, "not of the form NAME=VALUE"),
        ("opt linear.ws --target gfx942 --passes fuze", 1, "did you mean 'fuse'"),
        ("run linear.ws --target gfx942 M=1", 1, "needs a value for K, N"),
        ("run linear.ws --target gfx942 M=1..4 N=1 K=32", 1, "one value of M"),
        ("run linear.ws --target gfx942 M=1 N=1 K=33", 1, "33 is not a whole number of blocks of 32"),
        ("run linear.ws --target gfx942 M=999999999 N=1 K=3200000", 1, "does not fit in memory"),
        ("run linear.ws --target gfx942 x=4", 1, "'x' is an argument, so give it a file"),
        ("run linear.ws --target gfx942 ww=w.npy", 1, "did you mean 'w'"),
        ("run linear.ws --target gfx942 x=absent.npy", 1, "there is no file absent.npy"),
        ("run linear.ws --target gfx942 --device gpu", 1, "no gfx942 GPU to run on: there is no HIP driver"),
        ("run linear.ws --target sm_90", 1, "the emulator runs AMD code only"),
        ("run linear.ws --device reference -o a.npy -o b.npy", 1, "has 1 result(s)"),
        ("run .", 1, "is not a bundle"),
    ],
)
def test_mistakes_get_a_message(wavesmith, line, status, message):
    outcome = wavesmith(line)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_an_error_in_the_source_is_shown_where_it_is(wavesmith, tmp_path):
    (tmp_path / "bad.ws").write_text("kernel k(x: f16[M, K]) -> f16[M, K] {\n  return y\n}")
    assert wavesmith("explain bad.ws --target gfx942").err.startswith("bad.ws:2:10: error:")
