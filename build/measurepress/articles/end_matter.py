"""What follows an article's text: notes, references, checks and the sources of its numbers.

The ids made for these hold a colon, which a heading's anchor never does.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from measurepress.articles.values.formats import with_unit
from measurepress.articles.values.scope import Needs
from measurepress.measuring.results import Result, duration

Entry = dict[str, Any]  # as the template gets it


@dataclass
class EndMatter:
    notes: dict[str, Entry] = field(default_factory=dict)
    references: dict[str, Entry] = field(default_factory=dict)
    checks: list[Entry] = field(default_factory=list)
    sources: dict[str, None] = field(default_factory=dict)

    def sourced(self, html: str, needs: Needs, linked: bool, is_plain: bool = False) -> str:
        names = sorted(needs.results)
        self.sources |= dict.fromkeys(names)
        if not names or not linked or not html:
            return html
        others = f' data-also="{" ".join(f"source:{name}" for name in names[1:])}"' if names[1:] else ""
        classes = "measured plain" if is_plain else "measured"
        return f'<a class="{classes}" href="#source:{quote(names[0])}"{others}>{html}</a>'

    def for_template(self, results: Mapping[str, Result]) -> dict[str, list[Entry]]:
        imports = {name: None for source in self.sources for name in results[source].imports}
        sources = [results[name] for name in self.sources | imports]
        return {
            "notes": list(self.notes.values()),
            "references": list(self.references.values()),
            "checks": self.checks,
            "sources": _with_shared_versions(sources),
        }


def _with_shared_versions(sources: list[Result]) -> list[Entry]:
    """Runs on one kind of machine whose versions agree get one list of versions, which a page gives once."""
    setups: list[tuple[str, dict[str, str]]] = []
    shared = []
    for source in sources:
        own = {
            name: " / ".join(v for each, v in source.versions if each == name) for name, _ in source.versions
        }
        agreeing = (
            versions
            for hardware, versions in setups
            if hardware == source.hardware and all(versions.get(name, own[name]) == own[name] for name in own)
        )
        versions = next(agreeing, own)
        if versions is own:
            setups.append((source.hardware, own))
        versions.update(own)
        shared.append(versions)
    return [_provenance(source, versions) for source, versions in zip(sources, shared, strict=True)]


def _provenance(result: Result, versions: dict[str, str]) -> Entry:
    return {
        "name": result.name,
        "origin": result.origin,
        "script": result.script,
        "uses": result.uses,
        "versions": ", ".join(f"{name} {version}" for name, version in versions.items()),
        "hardware": result.hardware,
        "took": with_unit(*duration(result.seconds).split()),
        "note": result.note,
        "is_edited": result.is_edited,
        "is_stale": result.is_stale,
    }


def mention(kind: str, entry: Entry, role: str, linked: bool) -> str:
    """The number of a note or a reference, with an id that the entry links back to."""
    entry["uses"] += 1
    target = f"{kind}:{entry['number']}"
    if not linked:
        return f'<span id="{target}:{entry["uses"]}">{entry["number"]}</span>'
    return f'<a id="{target}:{entry["uses"]}" href="#{target}" role="{role}">{entry["number"]}</a>'
