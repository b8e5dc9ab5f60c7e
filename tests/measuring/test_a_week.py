"""A week of ordinary changes by an author and an editor, with real git. After each, just what must run does."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from workspace import Workspace

LIBRARY = """
import os, urllib.request, zipfile
def load(root, address):
    if not os.path.exists(f"{root}/set.txt"):
        os.makedirs(root, exist_ok=True)
        with urllib.request.urlopen(address) as reply, open(f"{root}/set.zip", "wb") as archive:
            archive.write(reply.read())
        zipfile.ZipFile(f"{root}/set.zip").extractall(root)
    return int(open(f"{root}/set.txt").read())
"""
SCRIPTS = {  # what each returns, and what comes before
    "fetched": (
        "sets.load('downloads', 'ADDRESS/one.zip')",
        "import sys\nsys.path.append('../site-packages')\nimport sets",
    ),
    "tables": ("sum(int(file.read_text()) for file in pathlib.Path().glob('**/*.csv'))", "import pathlib"),
    "walked": ("sum(name.endswith('.csv') for *_, names in os.walk('.') for name in names)", "import os"),
    "made": ("int(subprocess.check_output(['make', '-s']))", "import subprocess"),
    "keyed": ("len(open('.env').readlines()) if os.path.exists('.env') else 1", "import os"),
}
TRAIN = """
import helper
SWEEP = {"seed": [0, 1]}
def measure(seed, files):
    (files / "model").write_text(str(helper.RATE * seed))
    return {"n": helper.RATE * int(open("private/p.txt").read())}
"""
ARTICLE = "# A\n\nWe got {{ fetched.n }} {{ tables.n }} {{ walked.n }} {{ made.n }} {{ train | column('n') | sum }}."


@pytest.fixture
def address(tmp_path):
    for name, number in (("one", "1"), ("two", "2")):
        served = Workspace(tmp_path / name).write("set.txt", number).parent
        shutil.make_archive(str(served), "zip", served, "set.txt")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


class Week:
    def __init__(self, author, home, environment):
        self.author, self.home, self.environment = author, home, environment
        self.editor, self.changes, self.needless = None, 0, {}

    def by_author(self, change, must_run=(), value=""):
        done = self.author.run("build", env=self.environment)
        ran = {line.partition(" ")[0] for line in re.findall(r"(?m)^  (\S.*) took \d", done.stdout)}
        self._count(change, sorted(ran - {*must_run}) or done.stderr * bool(done.returncode))
        assert done.returncode or (ran >= {*must_run} and value in self.author.text()), change

    def by_editor(self, change):
        done = self.editor.run("build", "--no-measure", env={"XDG_STATE_HOME": str(self.home)})
        self._count(change, done.stderr * bool(done.returncode))

    def _count(self, change, needless):
        self.changes += 1
        self.needless |= {change: needless} if needless else {}

    def clone(self):
        shutil.rmtree(self.home / "clone", ignore_errors=True)
        self.author.git("clone", ".", str(self.home / "clone"))
        self.editor = Workspace(self.home / "clone")


@pytest.mark.parametrize("watch", ["1", "0"], ids=["watched", "unwatched"])
def test_a_week(project, tmp_path, address, watch):
    project.write("../site-packages/sets.py", LIBRARY)
    environment = {"MEASUREPRESS_WATCH": watch, "NO_PROXY": "127.0.0.1"}
    author, week = project, Week(project, tmp_path / "editor", environment)
    files = {
        ".gitignore": ".cache/\nsite/\n.env\n/private/\n/downloads/\n", ".env": "OPENAI_API_KEY=made-up",
        "content/a.md": ARTICLE, "data/a.csv": "1", "private/p.txt": "1", "Makefile": "all:\n\tcat src/n",
        "src/n": "1", "measure/helper.py": "RATE = 1", "measure/train.py": TRAIN, "salaries.txt": "",
    }  # fmt: skip
    for path, text in files.items():
        author.write(path, text)
    for name, (returns, before) in SCRIPTS.items():
        author.script(name, f"{{'n': {returns.replace('ADDRESS', address)}}}", before)
    author.git("init")
    author.write("data/layoffs.xlsx", "")
    author.build(env=environment)
    author.git("add", "--", ".", ":!salaries.txt", ":!data/layoffs.xlsx")
    author.git("commit", "-m", "Start")
    assert not re.search(rb"salaries|layoffs|private/", b"".join(author.snapshot("measure/results").values()))

    week.clone()
    editor = week.editor
    week.by_editor("a fresh clone, without the author's stray files and private data")
    for change, paths in {
        "a new article": ["content/b.md", "content/drafts/c.md"],
        "photos and a talk": ["content/IMG_1.JPG", "content/pictures/shot.PNG", "content/talk.mp3"],
        "the host's settings": ["netlify.toml", "CNAME", "vercel.json", ".github/workflows/pages.yml"],
        "files beside the Makefile": ["CONTRIBUTING.md", "CITATION.cff", "notes.txt", "LICENSE"],
        "a style and notes on the data": ["templates/css/99-mine.css", "docs/style.md"],
    }.items():
        for path in paths:
            editor.write(path, f"# {path}" * path.endswith(".md"))
        week.by_editor(change)
    editor.edit("content/a.md", "We got", "We found")
    week.by_editor("an edit of prose")
    editor.write("pyproject.toml", "[tool.measurepress]\ntitle = 'Ours'")
    week.by_editor("a title for the site")
    editor.write(".env", "# Mine\nDEEPL_KEY=also-made-up\nexport NETLIFY_AUTH_TOKEN=x")
    week.by_editor("keys of their own")
    shutil.copytree(author.root / "private", editor.root / "private")
    week.by_editor("a copy of the private data")
    shutil.rmtree(editor.root / "private")
    week.by_editor("deleting that again")
    editor.commit()
    author.git("pull", str(editor.root))
    week.by_author("pulling the editor's work")

    author.edit("measure/train.py", "import helper", "import helper  # has the rate")
    week.by_author("a comment")
    author.write(".env", "OPENAI_API_KEY=rotated")
    week.by_author("a new key")
    author.edit("measure/train.py", "    return", "    print(seed)\n    return")
    author.ok("accept", "train")
    week.by_author("a print, which is accepted")
    author.edit("measure/train.py", "[0, 1]", "[0, 1, 2]")
    week.by_author("one more seed", ["train"], "1 1 1 1 3.")
    author.write("measure/helper.py", "RATE = 2")
    week.by_author("an edit of a helper", ["train"], "1 1 1 1 6.")
    author.edit("measure/fetched.py", "sets.load", "10 * sets.load")
    week.by_author("an edit of a script whose library downloads", ["fetched"], "10 1 1 1 6.")
    author.script("extra", "{}")
    week.by_author("a new script", ["extra"])
    author.write("src/n", "5")
    week.by_author("an edit of what make reads", ["made"], "10 1 1 5 6.")
    author.write("data/more/b.csv", "2")
    week.by_author("new data", ["tables", "walked"], "10 3 2 5 6.")
    shutil.rmtree(author.root / ".cache")
    week.by_author("an emptied cache")
    author.git("add", "--", ".", ":!salaries.txt", ":!data/layoffs.xlsx")
    author.git("commit", "-m", "More")
    week.clone()
    week.by_editor("a new clone in the place of the old")

    # Where nobody can see what `make` reads, any new data may be its data.
    unavoidable = {"new data": ["made"]} if watch == "0" else {}
    assert (week.changes, week.needless) == (23, unavoidable)

    week.editor.write("content/table.csv", "4")
    assert "content/table.csv appeared" in week.editor.fails("check")
    week.editor.git("rm", "data/more/b.csv")
    week.editor.git("commit", "-m", "Less")
    (week.editor.root / "content/table.csv").unlink()
    assert "data/more/b.csv is gone" in week.editor.fails("check")
    author.edit("measure/fetched.py", "one.zip", "two.zip")
    assert "the address that it came from changed" in author.fails("build", env=environment)
