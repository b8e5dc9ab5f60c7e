"""One article, from its bytes to its summary and body."""

import posixpath
from contextvars import copy_context
from html import escape
from typing import Any, NamedTuple

from measurepress.articles.anchors import assign_anchors, without_tags
from measurepress.articles.article import MAX_BYTES, Body, Materials, Summary
from measurepress.articles.blocks import let
from measurepress.articles.context import Context
from measurepress.articles.manuscript import Manuscript, printable
from measurepress.articles.memo import Memo
from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.packing import json_for_page
from measurepress.articles.page import Page
from measurepress.articles.syntax.document import Document
from measurepress.articles.syntax.emphasis import Emphasis
from measurepress.articles.syntax.front_matter import FrontMatter, read_front_matter
from measurepress.articles.syntax.nodes import TOO_DEEP, Parts, Value, walk
from measurepress.articles.title import read_title, take_title, with_values
from measurepress.articles.values.scope import Scope
from measurepress.articles.values.wording import WORDS
from measurepress.articles.words import read_words
from measurepress.files import digest
from measurepress.notebook_files import is_notebook
from measurepress.patterns import regex
from measurepress.problems import Problem, decode

CONFLICT = regex(r"(?m)^<{7} .*\n(?s:.*?)^>{7} ")


class Reading(NamedTuple):
    summary: Summary
    body: Body | None  # None for a draft that is not wanted, and for an article that cannot be read at all
    problems: list[Problem]
    complete: bool


class ArticleReader:
    """One serves many articles, since a Markdown parser is slow to make."""

    def __init__(self, materials: Materials) -> None:
        self.materials, self.emphasis = materials, Emphasis()

    def read(self, source: str, data: bytes, earlier_memo: dict[str, Any]) -> Reading:
        mistakes = Mistakes(f"content/{source}")
        summary, body = Summary(source, digest(data), {}, {}), None
        with mistakes.at(1):
            try:
                manuscript = self._open(source, data, mistakes)
                summary, body = copy_context().run(
                    self._read, summary, manuscript, Memo(earlier_memo), mistakes
                )
            except RecursionError:
                raise Mistake(TOO_DEEP) from None
        return Reading(summary, body, mistakes.problems, not mistakes.found)

    def _open(self, source: str, data: bytes, mistakes: Mistakes) -> Manuscript:
        if not is_notebook(source):
            return Manuscript(_text(mistakes.path, data).split("\n"), self.materials)
        from measurepress.articles.notebooks.manuscript import NotebookManuscript

        return NotebookManuscript(source, data, self.materials, mistakes)

    def _read(
        self, blank: Summary, manuscript: Manuscript, memo: Memo, mistakes: Mistakes
    ) -> tuple[Summary, Body | None]:
        front = read_front_matter(manuscript.lines, mistakes)
        if "_drafts" in blank.source.split("/"):  # Jekyll's folder
            front = front._replace(draft=True)
        if front.draft and not self.materials.drafts:
            return blank._replace(draft=True), None
        WORDS.set(say := read_words(manuscript.files))
        document = Document(manuscript.vocabulary, self.emphasis, mistakes, say)
        parts = manuscript.parse(document, front.body_start)
        field = front.fields.get("summary")
        lede = document.read_line(field.text(), field.line) if field else []
        field = front.fields.get("title")
        given_title = read_title(field.text(), field.line, mistakes) if field else []
        top = _open_page(blank.source, manuscript, [*given_title, *lede, *parts], memo, mistakes)
        page = top.page

        title, heading = take_title(parts, given_title)
        shown_title = title or [escape(posixpath.basename(blank.source).rpartition(".")[0])]
        header = {
            "untitled": not title,
            "title": top.render(shown_title),
            "title_id": page.anchors.ids.get(heading, "") if heading else "",
            "lede": top.render(lede),
        }
        html = manuscript.preface(top) + top.render(parts)
        for step in page.last_steps:
            step()
        summary, drawing = _with_cover(_with_words(blank, front, shown_title, lede, top), front, top)
        if summary.has_credits or summary.cite:
            page.theme_files["blocks/scholarly.css"] = None
        return manuscript.finish(_with_needs(summary, top), _body(html, header, drawing, page))


def _open_page(source: str, manuscript: Manuscript, parts: Parts, memo: Memo, mistakes: Mistakes) -> Context:
    materials, block_of = manuscript.materials, manuscript.block_of
    anchors = assign_anchors(
        {node: block_of(node).counter for node in walk(parts)}, mistakes, read_words(manuscript.files)
    )
    page = Page(source, parts, materials, block_of, anchors, manuscript.files, memo, mistakes)
    lets = let.definitions(parts, "let", mistakes)
    top = Context(page, Scope(materials.results, lets, variables=manuscript.variables), [])
    top.prepare(parts)
    return top


def _text(path: str, data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise Mistake("this article is over the limit of 5 MB; split it")
    text = decode(path, data)
    conflict = CONFLICT.search(text) if "<<<<<<< " in text else None
    if conflict:
        raise Mistake("this is a merge conflict; keep one side", text.count("\n", 0, conflict.start()) + 1)
    return printable(text)


def _with_words(blank: Summary, front: FrontMatter, title: Parts, lede: Parts, top: Context) -> Summary:
    """Adds what other pages say of the article."""
    away = top.at_opening()
    people = tuple(
        author._replace(name=away.plain(with_values(author.name, front.fields["authors"].line)))
        for author in front.authors
    )
    description = away._replace(flat=True, in_link=True).render(lede)
    has_values = any(isinstance(node, Value) for node in walk([*title, *lede]))
    return blank._replace(
        draft=front.draft,
        title=away.plain(title),
        description=without_tags(description),
        description_html=description,
        quotes_values=has_values or any("{{" in author.name for author in front.authors),
        date=front.date,
        people=people,
        doi=front.doi,
        cite=front.cite,
        tags=front.tags,
        order=front.order,
        extra=dict(front.extra),
    )


def _with_cover(summary: Summary, front: FrontMatter, top: Context) -> tuple[Summary, str]:
    if front.image.startswith(("https://", "http://")):
        summary = summary._replace(web_image=front.image)
    elif front.image:
        from measurepress.articles.blocks.figure.covers import choose_cover

        with top.page.mistakes.at(front.fields["image"].line):
            choose_cover(front.image, front.fields["image"].line, top)
    cover, drawing = top.page.cover() if top.page.cover else (None, "")
    return summary._replace(cover=cover), drawing


def _with_needs(summary: Summary, top: Context) -> Summary:
    """Adds what the article read, and what it needs of the site."""
    page = top.page
    return summary._replace(
        results={name: page.materials.results[name].identity for name in sorted(top.scope.used)},
        files=page.files.states,
        anchors=tuple(page.anchors.taken),
        links=tuple(dict.fromkeys(page.links)),
        settings=tuple(dict.fromkeys(page.settings)),
        controls=tuple(
            (each["name"], each["words"]) for scope in page.explorables.values() for each in scope["controls"]
        ),
        assets=tuple((asset.name, asset.key) for asset in page.assets.values()),
        theme_files=tuple(page.theme_files),
        features=tuple(sorted(page.features)),
        charts=tuple(chart for chart, _ in page.charts),
    )


def _body(html: str, header: dict[str, Any], cover_drawing: str, page: Page) -> Body:
    states = json_for_page(page.explorables) if page.explorables else ""
    parts = header | {"contents": page.contents, "states": states}
    parts |= page.end_matter.for_template(page.materials.results)
    charts = [data for _, data in page.charts]
    return Body(html, parts, page.assets, charts, list(page.shown.values()), page.memo.used, cover_drawing)
