"""Installs a Windows Python, and this checkout in it, for Wine to run: `python tests/windows/set_up.py`.

It needs a Debian-like x86-64 Linux and micromamba. Each step that is already done is skipped.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
HOME = REPOSITORY / ".venv" / "windows"
PYTHON = HOME / "python" / "python.exe"
PACKAGES = PYTHON.parent / "Lib" / "site-packages"
VERSION = "3.11"
WINE = {
    "WINEPREFIX": str(HOME / "wine"),
    "WINEDEBUG": "-all",
    # Python brings Microsoft's own C runtime. The others would open a window or ask to download something.
    "WINEDLLOVERRIDES": "ucrtbase=native,builtin;winedbg.exe,mscoree,mshtml=",
}
DEBIAN_PACKAGES = {"wine": ["wine", "wine64"], "x86_64-w64-mingw32-ld": ["binutils-mingw-w64-x86-64"]}
WITHOUT_WHEELS = ("rcssmin", "rjsmin")  # Installed as for Linux, they fall back on their Python code.


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def install_programs():
    missing = [
        name for program, names in DEBIAN_PACKAGES.items() if not shutil.which(program) for name in names
    ]
    if missing and (os.geteuid() or not shutil.which("apt-get")):
        sys.exit(f"The Windows tests need these packages, by Debian's names: {' '.join(missing)}")
    if missing:
        run("apt-get", "update", "-qq")
        quietly = {"env": os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, "stdout": subprocess.DEVNULL}
        run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing, **quietly)


def install_python():
    if not shutil.which("micromamba"):
        sys.exit("The Windows tests need micromamba, with which they fetch conda-forge's Python for Windows.")
    shutil.rmtree(PYTHON.parent, ignore_errors=True)
    where = ["--prefix", PYTHON.parent, "--platform", "win-64", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", *where, f"python={VERSION}")


def forward_random_numbers(library):
    """Rust asks Windows for ProcessPrng. Wine 8 lacks it, but has an older function that does the same."""
    with tempfile.TemporaryDirectory() as folder:
        exports, nothing = Path(folder, "exports.def"), Path(folder, "nothing.o")
        exports.write_text(f"LIBRARY {library.name}\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        run("x86_64-w64-mingw32-as", "-o", nothing, input=b"")
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, nothing, exports)


def install_packages():
    """uv, unlike pip, can choose dependencies for another system than its own."""
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    install += ["--target", PACKAGES, "--python-version", VERSION]
    needed = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    plain = [each for each in needed if each.startswith(WITHOUT_WHEELS)]
    run(*install, "--python-platform", "windows", *(each for each in needed if each not in plain))
    run(*install, "--no-deps", "--reinstall-package", "measurepress", *plain, REPOSITORY)


if __name__ == "__main__":
    install_programs()
    if not (library := PYTHON.with_name("bcryptprimitives.dll")).exists():
        install_python()
        forward_random_numbers(library)
    install_packages()
