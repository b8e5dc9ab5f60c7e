"""The figures, images and files in a result, each stored under a name made from its content."""

import hashlib
import io
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

MAX_FILE_BYTES = 25_000_000
MAX_SVG_BYTES = 500_000  # a figure of more marks than that is lighter, and quicker to show, as a bitmap
NO_GLYPH = r"Glyph (\d+) .*missing from (?:font\(s\) (.*)|current font)\."  # matplotlib's warning


class BadResult(Exception):
    pass


class Attachments:
    def __init__(self, work: Path, upstream: dict[str, str]) -> None:
        self.work, self.upstream = work, upstream
        self.names: list[str] = []
        self._boxes: list[str] = []
        _note_missing_glyphs(self._boxes)  # for a plot that the script saves itself

    def to_path(self, value: dict[str, Any]) -> Any:
        """A file in another measurement's result reaches the script as a path."""
        return Path(self.upstream[value["$file"]]) if value.keys() == {"$file"} else value

    def attach(self, value: Any, where: str) -> dict[str, str] | None:
        """What stands for the value in the result, if it is a file."""
        if isinstance(value, Path):
            data, suffix = self._read(value, where), value.suffix.lower()
            is_drawn = suffix in (".png", ".jpg", ".jpeg", ".webp", ".gif", ".pdf")
            if is_drawn or (suffix == ".svg" and b"<text" not in data):  # a browser finds its own fonts
                _refuse_boxes(self._boxes, "a plot that the script saved")
        elif _is_a(value, "PIL.Image", "Image"):
            data, suffix = _png(value), ".png"
        elif _is_a(value, "matplotlib.figure", "Figure"):
            data, suffix = _drawn(value, where)
        elif _is_a(getattr(value, "figure", None), "matplotlib.figure", "Figure"):  # axes, or seaborn's grids
            data, suffix = _drawn(value.figure, where)
        else:
            return None
        _check_size(len(data), where)
        name = hashlib.sha256(data).hexdigest()[:20] + (
            suffix if re.fullmatch(r"\.[a-z0-9]{1,12}", suffix) else ".bin"
        )
        (self.work / "attached").mkdir(exist_ok=True)
        (self.work / "attached" / name).write_bytes(data)
        self.names.append(name)
        return {"$file": name}

    def _read(self, path: Path, where: str) -> bytes:
        is_ours = path.resolve().is_relative_to((self.work / "files").resolve())
        if not is_ours and os.fspath(path) not in map(os.path.normpath, self.upstream.values()):
            advice = "take a parameter `files` and save it in that folder, or return str(path) for its name"
            raise BadResult(f"'{where}' is a path outside `files`; {advice}")
        if not path.is_file():
            raise BadResult(
                f"'{where}' is the path of no file ({path.name}); save the file before you return it"
            )
        _check_size(path.stat().st_size, where)
        return path.read_bytes()


def _check_size(size: int, where: str) -> None:
    if size > MAX_FILE_BYTES:
        raise BadResult(
            f"'{where}' is over the limit of 25 MB for a file; make it smaller, or leave it in `files`"
        )


def _is_a(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _png(image: Any) -> bytes:
    buffer = io.BytesIO()
    fits_png = image.mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
    (image if fits_png else image.convert("RGBA")).save(buffer, "PNG")
    return buffer.getvalue()


def _drawn(figure: Any, where: str) -> tuple[bytes, str]:
    """Without the date, the version and the random names, so that the same figure gives the same bytes."""

    def save(**options: Any) -> bytes:
        buffer = io.BytesIO()
        with sys.modules["matplotlib"].rc_context({"svg.hashsalt": "measurepress", "svg.fonttype": "path"}):
            figure.savefig(buffer, bbox_inches="tight", dpi=200, **options)
        return buffer.getvalue()

    with refusing_missing_glyphs(f"'{where}'"):
        drawing = save(format="svg", metadata={"Date": None, "Creator": None})
    if len(drawing) <= MAX_SVG_BYTES:
        return drawing, ".svg"
    return save(format="png", metadata={"Software": None}), ".png"


@contextmanager
def refusing_missing_glyphs(what: str = "this plot") -> Iterator[None]:
    """Matplotlib draws a box for a character that its font lacks, and only warns, or in a formula logs."""
    import logging

    boxes: list[str] = []

    def note_symbol(record: logging.LogRecord) -> bool:
        if found := re.search(r"does not have a glyph for .*\[U\+(\w+)\]", record.getMessage()):
            fonts = sys.modules["matplotlib"].rcParams["mathtext.fontset"]
            boxes.append(f"the math font '{fonts}' has no '{chr(int(found[1], 16))}'")
        return not found

    formulas = logging.getLogger("matplotlib.mathtext")
    formulas.addFilter(note_symbol)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("always", NO_GLYPH)
            _note_missing_glyphs(boxes)
            yield
    finally:
        formulas.removeFilter(note_symbol)
    _refuse_boxes(boxes, what)


def _note_missing_glyphs(boxes: list[str]) -> None:
    show = warnings.showwarning

    def note(message: Warning | str, *place: Any, **options: Any) -> None:
        if found := re.match(NO_GLYPH, str(message)):
            boxes.append(f"the font {found[2] or 'in use'} has no {chr(int(found[1]))!r}")
        else:
            show(message, *place, **options)

    warnings.showwarning = note


def _refuse_boxes(boxes: list[str], what: str) -> None:
    if boxes:
        advice = "name a font that has it in matplotlib's rcParams['font.family'], or use a chart block"
        raise BadResult(f"{what} would show boxes in place of letters, for {boxes[0]}; {advice}")
