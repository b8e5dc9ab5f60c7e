import os
import shutil
from unittest import mock

import pytest
from filelock import FileLock

from measurepress.cores import count_cores
from warm_server import compile_templates_once
from workspace import Workspace, our_site

# Starting Chrome for every small chart would be slow. Tests of stills ask for it with `with_chrome`.
os.environ["BROWSER_PATH"] = os.devnull + "/no-chrome"
# Idle threads of torch and NumPy would otherwise spin, on the cores that the other workers need.
os.environ.update(OMP_WAIT_POLICY="passive", OPENBLAS_THREAD_TIMEOUT="4")
compile_templates_once()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a browser or a clock."""
    return count_cores() + 1


@pytest.fixture(scope="session", autouse=True)
def own_memory(tmp_path_factory):
    """What a machine remembers of its runs goes to a scratch folder, and not to the user's."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(autouse=True)
def own_environment():
    """Importing OpenCV sets LD_LIBRARY_PATH, which would cost every later test its warm start."""
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture
def project(tmp_path):
    return Workspace(tmp_path / "project")


@pytest.fixture(scope="session")
def ours(tmp_path_factory):
    """Our own site, which the first worker to ask builds for all. No test may change it."""
    own = tmp_path_factory.getbasetemp()
    root = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "ours"
    with FileLock(root.with_suffix(".lock")):
        if not root.exists():
            built = our_site(tmp_path_factory.mktemp("building"))
            assert "no still" not in built.ok("build", "--no-measure").stdout
            built.root.rename(root)
    return Workspace(root)


@pytest.fixture(scope="session")
def chromium_path():
    if found := os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome"):
        return found
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = playwright.chromium.executable_path
    assert os.path.exists(path), "the tests need Chromium: run 'make test', or set CHROMIUM to its path"
    return path


@pytest.fixture(scope="session")
def shell_path(chromium_path):
    """Chromium without its windows and toolbars, where it is installed, opens pages sooner."""
    return os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or chromium_path


@pytest.fixture(scope="session")
def with_chrome(shell_path):
    return {"BROWSER_PATH": shell_path}


@pytest.fixture(scope="session")
def with_whole_chrome(chromium_path):
    """The browser as authors have it."""
    return {"BROWSER_PATH": chromium_path}
