"""An article's title: from its front matter, or else from its first heading."""

from html import escape

from measurepress.articles.anchors import without_tags
from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.syntax.emphasis import Emphasis
from measurepress.articles.syntax.neighbours import note_neighbours
from measurepress.articles.syntax.nodes import Fence, Heading, Math, Mention, Node, Parts, Value
from measurepress.articles.syntax.rules import TITLE_GRAMMAR
from measurepress.articles.syntax.spans import VALUE, Spans


def take_title(parts: Parts, given: Parts) -> tuple[Parts, Heading | None]:
    """The title, and the heading that it replaces, if any. That heading is removed from `parts`."""
    heading = next((part for part in parts if isinstance(part, Heading)), None)
    if not heading:
        return given, None
    is_first = all(map(_is_invisible, parts[: parts.index(heading)]))
    if given and not (is_first and heading.level == 1 and _words(given) == _words(heading.children)):
        return given, None
    if is_first or heading.level == 1:
        parts.remove(heading)
        return heading.children, heading
    return [part for part in heading.children if isinstance(part, str | Value | Math | Mention)], None


def read_title(text: str, line: int, mistakes: Mistakes) -> Parts:
    """Text in which only values, math and code have a meaning."""
    spans = Spans(TITLE_GRAMMAR, mistakes, Emphasis())
    html = escape(spans.protect(text, line, is_title=True))
    note_neighbours(html, spans.stash)
    return spans.stash.restore(html)


def with_values(text: str, line: int) -> Parts:
    """Text in which only `{{ }}` has a meaning."""
    pieces = VALUE.split(text)
    if any("{{" in piece for piece in pieces[::2]):
        raise Mistake("this {{ is never closed; end it with }}", line)
    return [Value(line, piece.strip()) if index % 2 else escape(piece) for index, piece in enumerate(pieces)]


def _is_invisible(part: str | Node) -> bool:
    return not part.strip() if isinstance(part, str) else isinstance(part, Fence) and part.name == "let"


def _words(parts: Parts) -> str:
    return without_tags("".join(map(_as_typed, parts)))


def _as_typed(part: str | Node) -> str:
    match part:
        case str():
            return part
        case Value():
            return part.source
        case Mention():
            return f"@{part.name}"
        case Math():
            return part.tex
    return "…"
