"""What a cell printed, as it should be published: no terminal codes, nothing private, nothing that varies."""

import os
import re
import socket
from functools import cache

from measurepress.patterns import regex

TERMINAL_CODE = regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][A-Z0-9])")
UNPRINTABLE = regex("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
PROGRESS_BAR = regex(  # tqdm's, whose times differ in every run
    r"(?m)(?:^|\r)[^\r\n]{0,200}?(?:\d%\|[^|\r\n]*\| *\S+/\S+|\b\d[\d.]*\w*) "
    r"\[[\d:]+(?:<[\d:?]+)?, +[\d.?]+\w*/\w+(?:, [^\r\n]*)?\] *(?:\n(?=\r|\Z))?"
)
WARNING = regex(
    r"(?m)^(?:[A-Za-z]:)?[^\s:][^:\n]*:\d+: "
    r"(\w*(?:Warning|Deprecation)\w*: .*(?:\n(?!  |\S+:\d+: ).+)*)(?:\n+  .*)?"
)
FIRST_USE = "Matplotlib is building the font cache; this may take a moment.\n"
ADDRESS = regex(r" at 0x[0-9A-Fa-f]{6,16}(?=[>;]|&gt;)")  # within a repr, and not one that the code means
CELL_FILE = regex(r"<ipython-input-\d+-\w+>|[^\s\"'(]*ipykernel_\d+[/\\]\d+\.py")
# Outputs that were saved on another machine name its author's home.
ANY_HOME = regex(
    r"(?:(?<![\w./-])|(?<=file://))(?:/home|/Users)/[^/\s\"'<>:,)]+|\b[A-Za-z]:[\\/]+Users[\\/]+[^\\/\n\"'<>:]+"
)
LIBRARIES = regex(r"(?:(?<![^\s\"'(])|^)(?:[A-Za-z]:)?[~/\\][^\s\"']*[/\\](?:site|dist)-packages[/\\]")


def as_published(text: str, is_message: bool = False) -> str:
    """A message is a warning or an error, whose words the author did not choose."""
    text = TERMINAL_CODE.sub("", text).replace("\r\n", "\n")
    if "/s" in text or "s/" in text:
        text = PROGRESS_BAR.sub("", text)
    if "\r" in text or "\b" in text:
        text = "\n".join(map(_overwritten, text.split("\n")))
    text = CELL_FILE.sub("<cell>", text) if "ipy" in text else text
    if is_message:
        text = _own_host().sub("<host>", WARNING.sub(r"\1", text))
        text = LIBRARIES.sub("", text).replace(FIRST_USE, "")
    return without_home(ADDRESS.sub("", UNPRINTABLE.sub("", text)))


def without_home(text: str) -> str:
    return ANY_HOME.sub("~", _own_home().sub("~", text))


def _overwritten(line: str) -> str:
    """What is left of a line that was written again and again."""
    last = next((piece for piece in reversed(line.split("\r")) if piece.strip("\b ")), "")
    kept: list[str] = []
    for letter in last:
        if letter != "\b":
            kept.append(letter)
        elif kept:
            kept.pop()
    return "".join(kept)


@cache
def _own_home() -> re.Pattern[str]:
    home = os.path.expanduser("~").rstrip("/\\")
    return re.compile(
        rf"(?<![\w./-]){re.escape(home)}(?![\w-])|(?<=file://){re.escape(home)}" if home else "(?!)"
    )


@cache
def _own_host() -> re.Pattern[str]:
    name = socket.gethostname()
    return re.compile(rf"(?<![\w-])(?:{re.escape(name)}|{re.escape(name.partition('.')[0])})(?![\w-])")
