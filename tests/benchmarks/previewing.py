"""From a save until the server gives the new page: our preview beside `hugo server`, on 1,000 articles."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from statistics import median
from urllib.request import ProxyHandler, build_opener

from building import COUNT, HUGO_FILES
from peers import from_conda
from timing import OURS, write_articles

from workspace import Workspace

SAVES = 15
REST = 1.5  # seconds between saves, so that neither server is still busy with the last one


def run(folder):
    # command, form of a link, settings, the page's address. Hugo keeps its default, fast render mode.
    tools = {
        "measurepress": ([*OURS, "preview"], "a{}.md", {}, "a500.html"),
        "Hugo": ([from_conda("hugo"), "server", "--renderToMemory"], "../a{}/", HUGO_FILES, "a500/"),
    }
    seconds = {}
    for name, (command, link, settings, page) in tools.items():
        project = Workspace(folder / name)
        write_articles(project.root / "content", COUNT, link)
        for path, text in settings.items():
            project.write(path, text)
        with serving(command, project.root) as address:
            wait_for(address + page, "Article 500", pause=0.2)
            seconds[name] = [time_save(project, address + page, number) for number in range(SAVES)]
    print(f"Medians of {SAVES} saves, with their range. In brackets: times as long as measurepress.")
    for name, times in seconds.items():
        ratio = median(times) / median(seconds["measurepress"])
        print(f"{name:13} {median(times):.3f} s ({min(times):.3f} to {max(times):.3f}) [{ratio:.1f}]")


@contextmanager
def serving(command, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    apart = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen([*command, "--port", str(port)], cwd=folder, **apart) as server:
        try:
            yield f"http://127.0.0.1:{port}/"
        finally:
            os.killpg(server.pid, signal.SIGTERM)  # Quarto's command only starts its server


def time_save(project, address, number):
    time.sleep(REST)
    mark, file = f"Save number {number}.", project.root / "content/a500.md"
    text = file.read_text().replace("\n## ", f"\n{mark}\n\n## ", 1)
    started = time.perf_counter()
    file.write_text(text)
    wait_for(address, mark, pause=0.005)
    return time.perf_counter() - started


def wait_for(address, words, pause):
    opener, deadline = build_opener(ProxyHandler({})), time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(OSError), opener.open(address) as answer:
            if words in answer.read().decode():
                return
        time.sleep(pause)
    raise AssertionError(f"{address} never showed '{words}'")
