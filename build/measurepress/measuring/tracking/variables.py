"""The environment variables that can be settings, and their present values."""

import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from measurepress.files import digest
from measurepress.patterns import regex

MACHINES = (
    r"_|HOME|PATH|(OLD)?PWD|USER(NAME|PROFILE)?|LOGNAME|HOSTNAME|SHELL|SHLVL|TERM|TE?MP|TMPDIR|LANG|CI|DISPLAY|COLUMNS"
    r"|LINES|VIRTUAL_ENV|(LC|LD|XDG|CUDA|NVIDIA|SLURM|CONDA|SSH|GITHUB|MEASUREPRESS|HF_HUB)_.*|PYTHON.*"
    r"|(JAVA|HF|TORCH|CARGO|RUSTUP|ROCM|SPARK)_HOME|.*_NUM_THREADS|(HTTPS?|ALL|NO)_PROXY"
    r"|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT|COMPUTERNAME|USERDOMAIN.*|OS"
    r"|(COMMON)?PROGRAM(FILES.*|DATA|W6432)|ALLUSERSPROFILE|PUBLIC|ONEDRIVE.*|PROCESSOR_.*|NUMBER_OF_PROCESSORS"
)
CREDENTIALS = (  # only names that can mean nothing else: EOS_TOKEN and SORT_KEY are settings
    r"(.*_)?(PASSWORD|PASSWD|SECRET|CREDENTIALS?|(API|ACCESS|SECRET|PRIVATE)_?KEY(_ID)?"
    r"|(HF|HUB|GH|API|AUTH|ACCESS|SESSION|BOT)_TOKEN)"
)
NOT_A_SETTING = regex(f"{MACHINES}|{CREDENTIALS}", re.IGNORECASE)
CREDENTIAL = regex(CREDENTIALS, re.IGNORECASE)
LIKE_A_KEY = regex(r".*(KEY|TOKEN|SECRET|PASS|PWD|AUTH|LOGIN|USER|EMAIL|_ID$|_DSN$).*", re.IGNORECASE)
DOTENV = regex(r"(.*[/\\])?(\.env(\.\w+)?|[^/\\]*\.env)")


def settings_matching(name: str, environment: Mapping[str, str]) -> dict[str, str]:
    if "*" not in name:
        stored = name.upper() if os.name == "nt" else name
        return {name: environment[stored]} if stored in environment else {}
    return {
        each: value
        for each, value in sorted(environment.items())
        if fnmatchcase(each.upper(), name) and not NOT_A_SETTING.fullmatch(each)
    }


def settings_in(dotenv: str) -> list[tuple[str, str]]:
    """The names and values in the text of a `.env` file, less those that would not count as variables."""
    lines = (line.strip().removeprefix("export ") for line in dotenv.removeprefix("\ufeff").splitlines())
    pairs = (line.partition("=") for line in lines if line and not line.startswith("#"))
    return [(name.strip(), value) for name, _, value in pairs if not NOT_A_SETTING.fullmatch(name.strip())]


def mark_of(settings: Iterable[tuple[str, str]]) -> str:
    """Nothing, for no settings. It is never to be committed: it would confirm a guess at a value."""
    text = "\0".join(f"{name}={value}" for name, value in settings)
    return text and digest(os.fsencode(text))


def settings_named_in(code: bytes) -> dict[str, str]:
    """Those that a run of this code could read, for a machine that has not run it yet."""
    words = {word.decode() for word in re.findall(rb"""["'$^{](\w\w+)""", code)}
    starts = tuple(word.upper() for word in words if word.endswith("_"))
    return {
        name: value
        for name, value in os.environ.items()
        if (name in words or name.startswith(starts)) and not NOT_A_SETTING.fullmatch(name)
    }
