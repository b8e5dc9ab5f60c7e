import os
import shutil
from unittest import mock

import pytest

from warm_server import compile_templates_once
from workspace import Workspace, our_site

# Starting Chrome for every small chart would be slow. Tests of stills ask for it with `with_chrome`.
os.environ["BROWSER_PATH"] = os.devnull + "/no-chrome"
compile_templates_once()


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
    project = our_site(tmp_path_factory.mktemp("ours"))
    assert "no still" not in project.ok("build", "--no-measure").stdout
    return project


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
def with_chrome(chromium_path):
    return {"BROWSER_PATH": chromium_path}
