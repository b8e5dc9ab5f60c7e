"""Installs the tools that we are compared with."""

import shutil
import subprocess

from workspace import REPOSITORY

PEERS = REPOSITORY / ".cache" / "peers"


def from_conda(name):
    """The path of a program from conda-forge."""
    if not (PEERS / name / "bin" / name).exists():
        conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        assert conda, f"{name} comes from conda-forge: install micromamba first"
        subprocess.run([conda, "create", "-qy", "-p", PEERS / name, "-c", "conda-forge", name], check=True)
    print(*(file.stem for file in (PEERS / name / "conda-meta").glob(f"{name}-[0-9]*.json")))
    return str(PEERS / name / "bin" / name)
