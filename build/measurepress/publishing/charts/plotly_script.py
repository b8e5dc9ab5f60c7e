"""The copy of Plotly that the site ships."""

import re
from importlib.machinery import PathFinder
from pathlib import Path

from measurepress.articles.article import Summary
from measurepress.files import digest, signature
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project
from measurepress.publishing.cache import Cache


def installed_plotly() -> Path:
    """The whole script, as Plotly's Python package holds it."""
    if not (spec := PathFinder.find_spec("plotly")):
        raise ModuleNotFoundError(name="plotly")
    return Path(str(spec.origin)).parent / "package_data" / "plotly.min.js"


def find_plotly(project: Project, published: list[Summary], cache: Cache) -> tuple[str, Path]:
    """Its published name and its file, once it is known to draw every chart."""
    if setting := project.settings.plotly_bundle:
        file = project.root / setting
        if not file.is_file() or not project.contains(file):
            raise ProblemsFound(
                Problem(
                    "pyproject.toml",
                    0,
                    f"plotly_bundle names '{setting}', which is not a file in the project",
                )
            )
    else:
        file = installed_plotly()
    known = cache.load("plotly")
    if not known or known[0] != signature(file):
        data = file.read_bytes()
        types = re.findall(rb"""moduleType: ?["']trace["'],\s*name: ?["'](\w+)""", data)
        cache.save("plotly", known := (signature(file), digest(data)[:12], [name.decode() for name in types]))
    problems = [
        Problem(
            f"content/{summary.source}",
            chart.line,
            f"this chart needs the trace type '{trace}', which {setting} lacks; name a fuller plotly_bundle",
        )
        for summary in (published if setting else ())
        for chart in summary.charts
        for trace in chart.traces
        if trace not in known[2]
    ]
    if problems:
        raise ProblemsFound(*problems)
    return f"assets/plotly-{known[1]}.js", file
