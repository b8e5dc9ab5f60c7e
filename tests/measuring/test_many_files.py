"""A data set of many files costs a result a few marks, and each of its files still counts."""

import pytest

READS = {
    "read": "sum(int(file.read_text()) for file in pathlib.Path('data').glob('*/*.txt'))",
    "walked": "sum(int(open(f'{top}/{name}').read()) for top, _, names in os.walk('data') for name in names)",
    "sized": "sum(os.path.getsize(name) for name in glob.glob('data/*/*.txt'))",
}


@pytest.mark.parametrize("ignored", ["data/", "data/[12]/", ""], ids=["ignored", "in part", "committed"])
def test_many_files(project, tmp_path, ignored):
    project.write(".gitignore", f".cache/\nsite/\n{ignored}")
    for number in range(450):
        project.write(f"data/{number % 3}/{number}.txt", "1")
    for name, returns in READS.items():
        project.script(name, f"{{'n': {returns}}}", "import glob, os, pathlib")
    project.write("content/a.md", "# A")
    project.git("init")
    project.ok("measure")
    assert max(map(len, project.snapshot("measure/results").values())) < 10_000
    project.commit()
    project.git("clone", ".", str(tmp_path / "editor"))
    editor = type(project)(tmp_path / "editor")
    assert ("unverified" in editor.ok("check").stdout) == bool(ignored)
    for path, text in (("data/1/1.txt", "22"), ("data/2/new.txt", "1")):
        assert "stale" not in project.ok("status").stdout
        file = project.write(path, text)
        assert project.ok("status").stdout.count("stale: ") == 3
        file.unlink() if "new" in path else project.ok("measure")
    (project.root / "data/0/0.txt").unlink()
    assert project.ok("status").stdout.count("stale: ") == 3
