"""Checks that every link within the site has something at its end."""

import re
from pathlib import Path
from urllib.parse import quote

from measurepress.articles.article import Summary, is_article, option_called
from measurepress.articles.links import as_found, can_run_script, resolve
from measurepress.problems import Problem, suggest
from measurepress.publishing.articles import Articles
from measurepress.publishing.content import Content
from measurepress.publishing.tags import tags_by_page

GENERATED = ("index.html", "404.html", "feed.xml", "sitemap.xml")
OUTSIDE = (
    "leading / means content/, so to link outside this site, write the whole address, as https://example.org/"
)


def check_links(articles: Articles, has_url: bool) -> tuple[list[Problem], set[str]]:
    """The broken links, and the files that are linked to. No other file of content/ is published."""
    published = articles.published
    targets = {summary.source: summary for summary in published}
    targets |= {summary.page: summary for summary in published}
    generated = {*(GENERATED if has_url else GENERATED[:2]), *tags_by_page(published)}
    problems, files = [], set()
    for summary in published:
        for line, written, anchor in summary.links:
            path = written.removeprefix("/")
            if path in targets:
                message = _fault_of_page(summary, targets[path], anchor, articles)
            elif path in files or path in generated:
                continue
            else:
                message = _fault_of_file(articles.content, path, is_rooted=written != path)
                if not message:
                    files.add(path)
            if message:
                problems.append(Problem(f"content/{summary.source}", line, message))
        for line, path, name, option in summary.settings:
            if path in targets and (message := _fault_of_setting(targets[path], name, option, articles)):
                problems.append(Problem(f"content/{summary.source}", line, message))
    return problems, files


def miscased_links(summary: Summary, articles: Articles) -> list[tuple[str, str]]:
    """The address and the anchor of each link that finds its place on another page only in lower case."""
    mixed = [
        (path.removeprefix("/"), anchor) for _, path, anchor in summary.links if anchor != anchor.lower()
    ]
    return [
        (resolve(f"/{quote(path)}", summary.source)[0], anchor)
        for path, anchor in mixed
        for target in articles.published
        if path in (target.source, target.page) and as_found(anchor, target.anchors) != anchor
    ]


def with_lower_case(html: bytes, links: list[tuple[str, str]]) -> bytes:
    """A browser, unlike GitHub, follows only the exact id."""
    for address, anchor in links:
        link = rf'(href="{re.escape(address)}(?:\?[^"#]*)?#){re.escape(quote(anchor, ":"))}"'
        html = re.sub(link, rf'\g<1>{quote(anchor.lower(), ":")}"', html.decode()).encode()
    return html


def _fault_of_page(origin: Summary, target: Summary, anchor: str, articles: Articles) -> str:
    if target.draft and not origin.draft:  # the preview has drafts, but must refuse what the build will
        return _fault_of_file(articles.content, target.source)
    if (
        anchor.lower() in ("", "top")
        or as_found(anchor, target.anchors) in target.anchors
        or target.source in articles.broken
    ):
        return ""
    return f"content/{target.source} has no anchor '{anchor}'{suggest(anchor, target.anchors)}"


def _fault_of_setting(target: Summary, name: str, option: str, articles: Articles) -> str:
    controls = dict(target.controls)
    if name in controls:
        is_known = option_called(controls[name], option) is not None
        return "" if is_known else f"'{option}' is not an option of {name}{suggest(option, controls[name])}"
    if target.source in articles.broken:
        return ""
    advice = suggest(name, controls) or "; remove what follows the ?"
    return f"content/{target.source} has no control '{name}'{advice}"


def _fault_of_file(content: Content, path: str, is_rooted: bool = False) -> str:
    if path in content.articles:
        return f"content/{path} is a draft; publish it, or remove this link"
    if path in content.outside:
        return f"content/{path} links to outside the project; copy the file into content/"
    if path.startswith(".") or "/." in path:
        return f"content/{path} is a hidden file, which is never published; rename it"
    if path not in content.files:
        known = content.articles if is_article(path) or "." not in path else content.files or content.articles
        near = [name for name in known if name[:1].lower() == path[:1].lower()] if len(known) > 200 else known
        advice = suggest(path, list(near)[:500])
        if is_rooted:
            lead = f"{advice} A" if advice.endswith("?") else "; a"
            advice = f"{lead} {OUTSIDE}{path.removesuffix('index.html')}"
        return f"there is no file content/{path}{advice}"
    if can_run_script(path, lambda name: Path(content.files[name]).read_bytes()):
        return f"content/{path} can run a script; scripts belong to the theme, in templates/"
    return ""
