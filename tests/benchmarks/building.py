"""1,000 articles: measurepress beside Hugo, Pelican and MkDocs Material, taking turns."""

import subprocess
import sys
from collections import defaultdict
from statistics import median

from peers import PEERS, from_conda
from timing import OURS, edit, timed, write_articles

from workspace import Workspace

COUNT, ROUNDS = 1000, 3
CASES = ("cold", "nothing changed", "one edited")
HUGO_PAGE = "<!doctype html><title>{{ .Title }}</title>{{ .TableOfContents }}{{ .Content }}{{ with .Next }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}"
HUGO_LIST = (
    "<!doctype html>{{ range .Site.RegularPages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}"
)
HUGO_FILES = {
    "hugo.toml": "disableKinds = ['taxonomy', 'term', 'rss', 'sitemap']",
    "layouts/single.html": HUGO_PAGE,
    "layouts/home.html": HUGO_LIST,
}
MKDOCS = """
site_name: Benchmark
theme: {name: material, features: [navigation.prune]}
plugins: []
nav: [a0.md]
validation: {nav: {omitted_files: ignore}}
markdown_extensions: [footnotes, tables, pymdownx.highlight, pymdownx.superfences]
"""
PELICAN = """
PATH, TIMEZONE, THEME = "content", "UTC", "simple"
CACHE_CONTENT = LOAD_CONTENT_CACHE = True
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = TRANSLATION_FEED_ATOM = AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = None
DIRECT_TEMPLATES, CATEGORY_SAVE_AS, AUTHOR_SAVE_AS = ["index"], "", ""
"""


def install_peers():
    from_conda("hugo")
    if not (PEERS / "python/bin/pelican").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS / "python"], check=True)
        subprocess.run(
            [PEERS / "python/bin/pip", "install", "-q", "mkdocs-material", "pelican[markdown]"], check=True
        )
    frozen = subprocess.check_output([PEERS / "python/bin/pip", "freeze"], text=True).split()
    print(*(line for line in frozen if line.startswith(("pelican=", "mkdocs-material=", "mkdocs="))))


def run(folder):
    install_peers()
    # command, source folder, form of a link, settings. Each peer is set up to do as little as it can.
    tools = {
        "measurepress": (OURS, "content", "a{}.md", {}),
        "Hugo": (
            [PEERS / "hugo/bin/hugo", "--quiet"],
            "content",
            "../a{}/",
            HUGO_FILES,
        ),
        "Pelican": (
            [PEERS / "python/bin/pelican", "-q"],
            "content",
            "{{filename}}a{}.md",
            {"pelicanconf.py": PELICAN},
        ),
        "MkDocs": ([PEERS / "python/bin/mkdocs", "build", "-q"], "docs", "a{}.md", {"mkdocs.yml": MKDOCS}),
    }
    seconds, memory = defaultdict(list), defaultdict(float)
    for repeat in range(ROUNDS):
        for name, (command, sources, link, settings) in tools.items():
            project = Workspace(folder / f"{name}{repeat}")
            write_articles(project.root / sources, COUNT, link)
            for path, text in settings.items():
                project.write(path, text)
            for case in CASES:
                if case == "one edited":
                    edit(project.root / sources / "a500.md")
                took, peak = timed(command, project.root)
                seconds[name, case].append(took)
                memory[name] = max(memory[name], peak)
            pages = list(project.root.rglob("*.html"))
            assert len(pages) > COUNT and any(
                "Edited at" in page.read_text() for page in pages if "500" in str(page)
            )
    print(f"Medians of {ROUNDS} runs. In brackets: times as long as measurepress.")
    for name in tools:
        cells = (
            f"{case} {median(seconds[name, case]):.2f} s "
            f"[{median(seconds[name, case]) / median(seconds['measurepress', case]):.1f}]"
            for case in CASES
        )
        print(f"{name:13}", ", ".join(cells), f"; peak {memory[name]:.0f} MB")
