"""Results are committed, so they may hold nothing that the repository would not."""

import json
import shutil

import pytest

from measurepress.files import digest
from measurepress.measuring.tracking.code import code_digest


def elsewhere(tmp_path):
    return {"XDG_STATE_HOME": str(tmp_path / "another machine")}


def test_results_are_the_same_whatever_a_secret_is(project, tmp_path):
    """So no guess can be tested against them."""
    project.write(".gitignore", ".env\n")
    returns = "{'n': len(os.environ['DB_PASS'] + open('.env').read() + open(f\"../{os.environ['CLIENT']}\").read())}"
    project.script("m", returns, "import os")
    stored = []
    for secret in ("1234", "9876"):
        project.write(".env", f"PIN={secret}")
        project.write(f"../{secret}", "")
        assert project.build(env={"DB_PASS": secret, "CLIENT": secret}) == ["m"]
        stored.append(
            [
                line
                for line in project.read("measure/results/m.json").splitlines()
                if "seconds" not in line and "checksum" not in line
            ]
        )
    assert stored[0] == stored[1]
    editor = project.clone(tmp_path / "editor", ".env")
    assert editor.ok("check", env=elsewhere(tmp_path)).stdout.count("unverified") == 1
    assert "DB_PASS is private" in editor.fails("check", env=elsewhere(tmp_path) | {"DB_PASS": "9876"})


def test_results_name_no_ignored_file_and_nothing_outside(project):
    project.write(".gitignore", "*.note\n")
    for name in ("data/jane-doe.note", "data/public.txt", "../clients/acme.txt"):
        project.write(name, "1")
    project.script(
        "m",
        "{'n': [open(name).read() for name in glob.glob('data/*') + glob.glob('../c*/*')]}",
        "import glob",
    )
    project.build()
    stored = project.read("measure/results/m.json")
    assert "data/public.txt" in stored
    assert [word for word in ("jane", "clients", "acme", project.root.name) if word in stored] == []
    project.write(".gitignore", "data/\n")  # as one does just before the first commit
    assert project.build() == []
    assert "public" not in project.read("measure/results/m.json")


@pytest.fixture
def clinic(project, tmp_path):
    project.write(".gitignore", "*.note\n")
    project.write("data/jane-doe.note", "1")
    project.write("../nfs/set.txt", "1")
    read = f"[open(name).read() for name in [*glob.glob('data/*'), {str(tmp_path / 'nfs/set.txt')!r}]]"
    for name in ("m", "other"):
        project.script(name, f"{{'n': {read}}}", "import glob")
    project.build()
    return project


@pytest.mark.parametrize("file", ["data/jane-doe.note", "../nfs/set.txt"])
def test_a_colleague_who_has_the_data_verifies_it(clinic, tmp_path, file):
    colleague = clinic.clone(tmp_path / "colleague")
    assert colleague.ok("check", env=elsewhere(tmp_path)).stdout == "Checked 0 articles: no problems.\n"
    colleague.write(file, "2")
    assert f"{file.lstrip('.')} changed" in colleague.fails("check", env=elsewhere(tmp_path))


def test_only_a_machine_that_never_had_the_data_may_go_without(clinic, tmp_path):
    editor = clinic.clone(tmp_path / "editor", "data")
    for command in ("build", "check"):
        assert editor.ok(command).stdout.count("The stored results of m, other are used unverified") == 1
    shutil.rmtree(clinic.root / ".cache")
    shutil.rmtree(clinic.root / "data")
    assert "data/jane-doe.note is gone" in clinic.fails("check")


@pytest.mark.parametrize("watch", ["1", "0"])
def test_nothing_leaks_through_a_command_a_helper_or_the_users_own_ignore_rules(project, tmp_path, watch):
    project.write("../home/.gitconfig", "[core]\n\texcludesFile = ~/rules\n")
    project.write("../home/rules", "*.note\nlocal.py\n")
    project.write("data/JANE.note", "")
    project.write("measure/local.py", "DB_PASS = '1234'")
    command = "f\"PGPASSWORD={os.environ['DB_PASSWORD']} cat {glob.glob('data/*')[0]}\""
    project.script("m", f"{{'n': os.system({command})}}", "import glob, local, os")
    project.build(env={"HOME": str(tmp_path / "home"), "DB_PASSWORD": "HUNTER2", "MEASUREPRESS_WATCH": watch})
    stored = project.read("measure/results/m.json")
    guessed = code_digest(b"DB_PASS = '1234'", as_script=False)
    assert [word for word in ("HUNTER2", "JANE", guessed) if word in stored] == []


def test_what_a_run_keeps_in_files_is_neither_named_nor_confirmed(project):
    save = "(files / 'log.my-laptop').write_text(os.environ['DB_PASSWORD'])"
    project.script("m", f"{{'n': {save} * 0}}", "import os", "files")
    project.script("later", "{'n': len(list(m_files.iterdir()))}", parameters="m_files")
    project.build(env={"DB_PASSWORD": "1234"})
    stored = b"".join(project.snapshot("measure/results").values()).decode()
    content = digest(b"1234")
    identity = digest(json.dumps([{}, {"n": 0}, {"log.my-laptop": content}]).encode())
    assert [word for word in ("my-laptop", content, identity) if word in stored] == []
    assert "later" not in project.ok("measure", "m", "--force", env={"DB_PASSWORD": "1234"}).stdout
    project.edit("measure/later.py", "len(", "1 + len(")
    assert project.build() == ["later"]
    project.edit("measure/results/m.json", '"n": 0', '"n": 5')
    assert "edited by hand" in project.fails("check")


def test_a_secret_stays_private_when_its_result_is_rewritten(project):
    project.write(".gitignore", "secrets.txt\n")
    project.write("secrets.txt", "1234")
    project.write("data/a", "")
    project.script("m", "{'n': len(open('secrets.txt').read() + open('data/a').read())}")
    project.build()
    project.write(".gitignore", "secrets.txt\ndata/\n")
    assert project.build() == []
    stored = project.read("measure/results/m.json")
    assert "data/" not in stored and digest(b"1234") not in stored
    project.write("secrets.txt", "12345")
    assert "secrets.txt changed" in project.fails("check")
