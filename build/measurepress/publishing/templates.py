"""The theme's Jinja templates."""

import traceback
from functools import partial
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from measurepress.articles.words import Words
from measurepress.problems import Problem, ProblemsFound
from measurepress.publishing.cache import Cache
from measurepress.publishing.language import long_date
from measurepress.publishing.tags import tag_page
from measurepress.publishing.theme import Theme

ORIGINAL = "theme/"


class _Compiled(jinja2.BytecodeCache):
    def __init__(self, cache: Cache) -> None:
        self.cache = cache

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self.cache.load(f"templates/{bucket.key}"):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.cache.save(f"templates/{bucket.key}", bucket.bytecode_to_string())


class _Environment(jinja2.Environment):
    def join_path(self, template: str, parent: str) -> str:
        """A template that names itself means the theme's, which it has replaced."""
        return ORIGINAL + template if template == parent else template


class Templates:
    def __init__(self, theme: Theme, cache: Cache, language: str) -> None:
        def load(name: str) -> tuple[str, str, None] | None:
            text = theme.text(name) if name in theme.files else None
            if name.startswith(ORIGINAL) and text is None:
                text = theme.original(name.removeprefix(ORIGINAL))
            return None if text is None else (text, f"templates/{name}", None)

        self.environment = _Environment(
            loader=jinja2.FunctionLoader(load),
            bytecode_cache=_Compiled(cache),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self.environment.filters.update(long_date=partial(long_date, language), tag_page=tag_page)
        self.environment.globals["say"] = partial(_say, theme.words)

    def render(self, name: str, context: dict[str, Any]) -> bytes:
        try:
            return self.environment.get_template(name).render(context).encode()
        except Exception as error:  # a template can raise anything
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith("templates/")
            ]
            if not frames:
                raise
            raise ProblemsFound(
                Problem(frames[-1].filename, frames[-1].lineno or 1, _reason(error))
            ) from None


def _say(words: Words, phrase: str, /, **gaps: object) -> Markup:
    return Markup(words.html(phrase, **{name: escape(value) for name, value in gaps.items()}))


def _reason(error: Exception) -> str:
    if isinstance(error, jinja2.TemplateNotFound):
        return f"there is no template '{error}'"
    if isinstance(error, RecursionError):
        return (
            f"templates extend or include each other without end; for the theme's own, write '{ORIGINAL}NAME'"
        )
    return (str(error) or type(error).__name__).splitlines()[0]
