"""A cell's outputs, cut down to what can be published. Those of a run and those saved in a file go alike.

They keep Jupyter's form, but a picture is `{"$file": name}`, as in any result.
"""

import base64
import json
import re
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from measurepress.notebooks.altair_charts import chart_in, drawn
from measurepress.notebooks.cells import Output
from measurepress.notebooks.plotly_figures import PLOTLY, figure_in_html, plain_figure
from measurepress.notebooks.reading import joined
from measurepress.notebooks.text import ADDRESS, as_published, without_home
from measurepress.patterns import regex

Attach = Callable[[bytes, str], dict[str, str]]  # stores a file with this suffix
PICTURES = {
    "image/svg+xml": ".svg",
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
}
TEXTS = ("text/markdown", "text/latex", "text/plain")
UNSHOWN = "application/vnd.measurepress.unshown"  # stands for what a page cannot show, and says why

BARE_OBJECT = r"[HV]Box\(children=.*Progress\(.*\)|(?:Int|Float)Progress\(.*\)|"
BARE_OBJECT += r"<[\w.]+(?: (?:[\w.]|<\w+>)++)*(?: object| at 0x\w+)>|<Figure size [^<>]*>"
PLOT_PART = (
    r"<(?:Axes|PolarAxes|Figure size|matplotlib\.|seaborn\.|mpl_toolkits\.|\w+Container object)|\bText\(-?\d"
)
SAYS_NOTHING = regex(
    rf"(?s)[\[(]?(?:(?:{BARE_OBJECT}),?\s*)+[\])]?|(?:(?:\(?array\(|[\[({{])(?!\d).*)?(?:{PLOT_PART}).*"
)
SCRIPTS_AND_STYLES = regex(r"(?is)<(script|style)\b.*?(?:</\1\s*>|\Z)")
IS_INTERACTIVE = regex(
    r"(?i)<(?:input|button|canvas|select|form|object|embed)\b|<iframe\b(?![^>]*src=.?https:)"
)
IS_SEEN = regex(r"(?i)<(?:img|svg|video|audio|iframe|hr)\b|(?:^|>)\s*[^\s<]")
# Libraries send these ahead of their figures, and they show nothing.
LOADER = regex(
    r"PlotlyConfig|cdn\.plot\.ly|define\(.plotly|bokehjs_load|holoviews_load|IPython\.notebook|MathJax\.Hub"
)
FRAME = regex(r'(?s)<table[^>]*class="[^"]*\bdataframe\b.*?</table>(?:\s*<p>\d+ rows × \d+ columns</p>)?')
ONLY_A_DRAWING = regex(
    r"(?s)\s*(?:<(?:div|span|\?xml|!DOCTYPE)[^>]*>\s*)*(<svg\b(?:(?!</svg>).)*</svg>)(?:\s|</\w+>)*"
)
STYLED_CELLS = regex(r"(?m)^(#T_\w+(?:, #T_\w+)*) \{([^{}]*)\}")
VARYING = regex(r"""(?s)<!--.*?-->|\s(?:id|class)="T_\w+"|\sid="[^"]*"(?=[^<>]*>)""")


def tidy(outputs: Iterable[Output], attach: Attach, is_run: bool) -> list[Output]:
    kept: list[Output] = []
    for output in _with_streams_joined(outputs):
        match output["output_type"]:
            case "stream":
                text = as_published(output["text"], is_message=output["name"] == "stderr")
                kept += [output | {"text": text}] if text.strip() else []
            case "error":
                kept.append(error_output(output["ename"], output["evalue"]))
            case kind if data := _showable(output.get("data", {}), attach, is_run):
                sizes = _sizes(output.get("metadata") or {})
                kept.append({"output_type": kind, "data": data, **({"metadata": sizes} if sizes else {})})
    return _with_streams_joined(kept)


def error_output(name: str, message: str) -> Output:
    """Without the traceback, which is all paths, and would change with a comment in the code."""
    message = re.sub(r" \((?:<cell>|\d+\.py|<\w+>), line \d+\)$", "", as_published(message, is_message=True))
    return {"output_type": "error", "ename": name, "evalue": message}


def is_among(error: Output, saved: Iterable[Output]) -> bool:
    """Whether the notebook was saved with this error. A newer Python may say the same in more words."""
    alike = (each for each in saved if each.get("ename") == error["ename"])
    messages = (error_output("", str(each.get("evalue")))["evalue"] for each in alike)
    pairs = (sorted([error["evalue"], message], key=len) for message in messages)
    return any(short == long or (" " in short and f" {short} " in f" {long} ") for short, long in pairs)


def _with_streams_joined(outputs: Iterable[Output]) -> list[Output]:
    runs: list[tuple[Output, list[str]]] = []
    for output in outputs:
        is_stream = output["output_type"] == "stream"
        if not (is_stream and runs and runs[-1][0].get("name") == output["name"]):
            runs.append((output, []))
        if is_stream:
            runs[-1][1].append(joined(output["text"]))
    return [first | {"text": "".join(texts)} if texts else first for first, texts in runs]


def _sizes(metadata: dict[str, Any]) -> dict[str, Any]:
    given = {kind: metadata.get(kind) or metadata for kind in PICTURES}
    widths = {
        kind: each.get("width") for kind, each in given.items() if kind in metadata or kind == "image/png"
    }
    return {kind: {"width": width} for kind, width in widths.items() if isinstance(width, int | float)}


def _showable(data: dict[str, Any], attach: Attach, is_run: bool) -> dict[str, Any]:
    html = joined(data.get("text/html", ""))
    if figure := data.get(PLOTLY) or figure_in_html(html):
        return {PLOTLY: plain_figure(figure), **_pictures(data, attach)}
    if not data.keys() & PICTURES.keys() and (chart := chart_in(data, html)):
        picture = drawn(chart, may_fetch=is_run)
        return {UNSHOWN: picture} if isinstance(picture, str) else {"image/png": attach(picture, ".png")}
    if drawing := ONLY_A_DRAWING.fullmatch(html):
        return _pictures({"image/svg+xml": drawing[1]}, attach)
    kept: dict[str, Any] = _pictures(data, attach)
    for kind in filter(data.__contains__, TEXTS):
        text = joined(data[kind])
        if not (kind == "text/plain" and SAYS_NOTHING.fullmatch(text.strip())):
            kept |= {kind: text} if (text := as_published(text)).strip() else {}
    if "application/json" in data and not kept:
        return {
            "text/plain": as_published(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
        }
    if static := _without_scripts(html, has_other=bool(kept)):
        return kept | {"text/html": static}
    script = joined(data.get("application/javascript", "")) + (html if _needs_script(html) else "")
    if kept or LOADER.search(" ".join([script, *data])):
        return kept
    if script:
        return {UNSHOWN: "this output needs a script, and a page runs none; make it a picture"}
    foreign = [kind for kind in data if not kind.startswith("text/") and "widget" not in kind]
    return (
        {UNSHOWN: f"a page cannot show an output of the type {foreign[0]}; make it a picture"}
        if foreign
        else {}
    )


def _needs_script(html: str) -> bool:
    return bool(re.search(r"(?i)<script\b", html) or IS_INTERACTIVE.search(html))


def _without_scripts(html: str, has_other: bool) -> str:
    """Nothing, if the HTML depends on a script, or if it has one and there is another way to show it."""
    if _needs_script(html) and len(frames := FRAME.findall(html)) == 1:  # Colab puts buttons around a table.
        html = frames[0]
    html = _with_highlights(html)
    static = VARYING.sub("", SCRIPTS_AND_STYLES.sub("", html)).strip()
    if (has_other and _needs_script(html)) or IS_INTERACTIVE.search(static) or not IS_SEEN.search(static):
        return ""
    return "" if "Loading BokehJS" in static else without_home(ADDRESS.sub("", static))


def _with_highlights(html: str) -> str:
    """The text may speak of the cells that pandas' `style` marks. Its style sheet cannot be published."""
    styles: dict[str, str] = {}
    for cells, declarations in STYLED_CELLS.findall(html) if 'id="T_' in html else ():
        styles |= dict.fromkeys(re.findall(r"#(\w+)", cells), escape(" ".join(declarations.split())))

    def styled(cell: re.Match[str]) -> str:
        return f'<td style="{styles[cell[1]]}"' if cell[1] in styles else cell[0]

    return re.sub(r'<td id="(T_\w+)"', styled, html) if styles else html


def _pictures(data: dict[str, Any], attach: Attach) -> dict[str, dict[str, str]]:
    """Only the best of them, since all show the same."""
    kind = next(filter(data.get, PICTURES), None)
    return {kind: attach(picture_bytes(kind, data[kind]), PICTURES[kind])} if kind else {}


def picture_bytes(kind: str, given: bytes | str | list[str]) -> bytes:
    if isinstance(given, bytes):
        return given
    text = joined(given)
    if kind == "image/svg+xml" and "<" in text:
        return re.sub(r"(?s)\s*<metadata>.*?</metadata>", "", text).encode()  # It holds the time of drawing.
    return base64.b64decode(text)
