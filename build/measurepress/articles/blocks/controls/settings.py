"""Setting controls from the text: `::: step layer=3`, and links such as `?layer=3`."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from measurepress.articles.article import is_article, option_called, page_of
from measurepress.articles.context import Context
from measurepress.articles.syntax.fields import SWITCHES
from measurepress.articles.values.scope import Control
from measurepress.patterns import regex

QUERY = regex(r"^([^?#]*\?)([^#]*)")


def option_for(control: Control, wanted: Any) -> int | None:
    """By its label, or else by its value."""
    if control.kind == "switch":
        is_on = SWITCHES.get(str(wanted).lower())
        return None if is_on is None else int(is_on)
    if not isinstance(wanted, str) and wanted in control.options:
        return control.options.index(wanted)
    by_label = option_called(control.words, str(wanted))
    return (
        option_called([str(each) for each in control.options], str(wanted)) if by_label is None else by_label
    )


def with_settings(address: str, target: str, line: int, context: Context) -> str:
    """A link's address, spelt as the browser knows the controls in scope. The site checks what it sets."""
    query, page = QUERY.match(address), context.page
    if not query or not (is_article(target) or target.endswith(".html")):
        return address
    pairs = parse_qsl(query[2], keep_blank_values=True)
    if target in (page.source, page_of(page.source)):
        pairs = [_respelt(name, text, context) for name, text in pairs]
    page.settings += [(line, target, name, text) for name, text in pairs]
    return query[1] + urlencode(pairs) + address[query.end() :]


def _respelt(name: str, text: str, context: Context) -> tuple[str, str]:
    for control, spec in zip(context.scope.controls, context.control_specs, strict=True):
        if control.name == name:
            option = option_for(control, text)
            return spec["name"], text if option is None else control.words[option].replace("−", "-")
    return name, text
