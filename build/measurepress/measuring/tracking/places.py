"""Tells data from what belongs to the machine or to the site, and names each place to suit any machine.

Such a name, a subject, is a path from the project's root, from `~`, or from the top of the disk.
"""

import os
from collections.abc import Collection
from pathlib import Path
from unicodedata import normalize

from measurepress.patterns import regex
from measurepress.project import Project

SYSTEM = regex(
    r"/(proc|sys|etc|usr(?!/src/)|lib\w*|s?bin|run(?!/media/)|dev(?!/shm/)|snap|nix|System|Library|Applications)/"
    r"|(/private)?/(etc|var/(lib|cache|run|db))/|/opt/(homebrew|conda|nvidia|cuda|rocm|intel|google)"
    r"|[A-Za-z]:/(?i:Windows|Program Files|ProgramData)"
)
TOOLS = regex(  # their settings, keys and caches, wherever they keep them
    r".*/(\.config|\.local/(bin|lib|state|share/fonts)|Library/(Caches|Fonts|Preferences)|torchinductor_[^/]*|tmp/polars-[^/]*"
    r"|AppData/(Roaming|Local/(Microsoft|Programs|Packages|Google|NVIDIA|pip|uv))"
    r"|\.cache/(matplotlib|fontconfig|dconf|pip|uv|numba|nvidia|mesa\w*|torch_extensions|torch/kernels|go-build|ccache)"
    r"|\.(fonts|matplotlib|nv|triton|cupy|duckdb|cargo|rustup|pyenv|nvm|npm|conda|ssh|aws|kaggle|ccache|keras/keras\.json)"
    r"|\.(ipython|jupyter|pki|git\w*|netrc|bashrc|profile|inputrc|duckdbrc|sqliterc|curlrc|pdbrc|python-version))/"
)
OURS = (".git/", ".cache/runs/", ".cache/work/", ".cache/attached/")
SITE_FOLDER = regex(r"(content|templates|docs|tests|node_modules)(/.*)?|(.*/)?\.[^/]+(/.*)?")
SITE_FILE = regex(  # prose anywhere, our scripts, and what people and their tools keep at a project's top
    r"(?i:.*\.(md|qmd|rst|tex|bib|docx?|odt|pptx?|ipynb))|measure/.*\.py|[A-Z][A-Z_-]+|_[a-z]+|Dockerfile"
    r"|(?i:[^/]*\.(txt|toml|ya?ml|json|xml|ini|cfg|cff|lock|py|html?|css|m?js|pdf|rtf|pages|key|bak|orig|webmanifest"
    r"|code-workspace|svg|png|jpe?g|gif|webp|avif|heic|ico|psd|mp[34]|m4a|mov|webm|woff2?))"
)
SMALL_TEXT = 100_000


def is_machines(path: str) -> bool:
    """For a path outside the project: installed programs and their settings, which count as libraries do."""
    folder = path.replace(os.sep, "/") + "/"
    return bool(SYSTEM.match(folder) or TOOLS.match(folder))


def may_be_data(subject: str, suffixes: Collection[str] = ()) -> bool:
    """For a file in the project: one of the site's own is data only for a run that deals in its suffix."""
    is_sites = SITE_FOLDER.fullmatch(subject) or SITE_FILE.fullmatch(subject)
    return not is_sites or suffix_of(subject) in suffixes


def suffix_of(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    return suffix if suffix[1:].isalnum() else ""


def is_executable(path: str) -> bool:
    return (
        path.lower().endswith((".exe", ".dll", ".bat", ".cmd"))
        if os.name == "nt"
        else os.access(path, os.X_OK)
    )


def is_inside(project: Project, path: str) -> bool:
    return (path + os.sep).startswith(str(project.root) + os.sep)


def relative_subject(project: Project, path: str) -> str:
    """On Windows no relative path leads to another drive."""
    if is_inside(project, path):
        path = path[len(str(project.root)) + 1 :] or "."
    elif os.path.splitdrive(path)[0].lower() == project.root.drive.lower():
        path = os.path.relpath(path, project.root)
    return normalize("NFC", path.replace(os.sep, "/"))


def absolute_subject(path: str, from_home: bool) -> str:
    home = os.path.join(os.path.expanduser("~"), "")
    subject = "~/" + path.removeprefix(home) if from_home and path.startswith(home) else path
    return normalize("NFC", subject.replace(os.sep, "/"))


def within(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def small_text(path: str) -> str:
    """Nothing, for any other file."""
    is_small = os.path.isfile(path) and os.path.getsize(path) <= SMALL_TEXT
    if not is_small or SYSTEM.match(path) or not os.access(path, os.R_OK):
        return ""
    text = Path(path).read_bytes().decode(errors="replace")
    return "" if "\0" in text else text
