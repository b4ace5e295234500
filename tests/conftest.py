import atexit
import gc
import os

import pytest

from wavesmith.api.cache.store import FOLDER_VARIABLE, LIMIT_VARIABLE
from wavesmith.garbage import collect_seldom

collect_seldom()


def pytest_collection_finish():
    """Every module is imported by now and stays, so no collection need go through them again."""
    gc.freeze()
    # Extension modules complain of what is still alive at the very end.
    atexit.register(gc.unfreeze)


@pytest.fixture(scope="session", autouse=True)
def cache_of_this_run(tmp_path_factory):
    """Never the user's. The workers of one run have their folders side by side, and share one."""
    folder = tmp_path_factory.getbasetemp()
    os.environ[FOLDER_VARIABLE] = str((folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "cache")
    os.environ.pop(LIMIT_VARIABLE, None)


@pytest.fixture
def monkeypatch(monkeypatch):
    """A key cannot tell that the compiler was patched, so a test that may do so has no cache."""
    monkeypatch.setenv(LIMIT_VARIABLE, "0")
    return monkeypatch
