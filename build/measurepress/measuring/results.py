"""A measurement as articles see it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from measurepress.files import digest
from measurepress.measuring.scripts import Script, label
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.storage.store import ATTACHED, ATTACHED_NAME


@dataclass(frozen=True)
class Result:
    name: str
    script: str
    uses: tuple[str, ...]
    versions: tuple[tuple[str, str], ...]  # of Python and of each library; a sweep may have run on several
    hardware: str
    seconds: float
    identity: str  # changes with anything above, and with the value
    runs: tuple[Run, ...] = field(compare=False, repr=False)
    is_sweep: bool
    origin: Literal["measured", "imported", "saved"] = "measured"  # "saved" outputs were found in a notebook
    note: str = ""  # what the script tells of its run, or the settings of an import
    imports: tuple[str, ...] = ()  # the imported runs that it was worked out from, however indirectly
    is_edited: bool = False  # its author has accepted it for code that changed after the run
    is_stale: bool = False  # only in the preview, which shows a notebook's saved outputs meanwhile

    @classmethod
    def of(cls, script: Script, by_label: dict[str, Run]) -> "Result":
        runs = [by_label[point] for point in map(label, script.points()) if point in by_label]
        origins = [run.provenance for run in runs]
        versions = {version: 0 for each in origins for version in each["versions"].items()}
        told = {f"{name} {text}": 0 for each in origins for name, text in each.get("told", {}).items()}
        is_import, is_saved = script.kind == "import", any(each.get("saved") for each in origins)
        note = script.declared.get("note", "") if is_import else ", ".join(told)
        imports = _imports_behind(script)
        facts = [run.identity for run in runs], origins, [*script.upstream], note, imports
        return cls(
            name=script.name,
            script=script.path,
            uses=tuple(script.upstream),
            versions=tuple(versions),
            hardware=", ".join(sorted({each["device"] for each in origins})),
            seconds=sum(each["seconds"] for each in origins),
            identity=digest(repr(facts).encode()),
            runs=tuple(runs),
            is_sweep=bool(script.axes),
            origin="imported" if is_import else "saved" if is_saved else "measured",
            note=note,
            imports=tuple(imports),
            is_edited=any(each.get("edited") for each in origins),
            is_stale=any(each.get("stale") for each in origins),
        )

    @cached_property
    def value(self) -> Any:
        """A dict; for a sweep, a row for each point; for an import, its table; None if there is none yet."""
        if self.origin == "imported":
            from measurepress.measuring.imports.stored import table_of

            return table_of(self.runs[0].value) if self.runs else None
        rows = [run.row for run in self.runs]
        return rows if self.is_sweep and rows else next(iter(rows), None)


def _imports_behind(script: Script) -> dict[str, str]:
    """The note of each, by name."""
    reached, waiting = dict[str, Script](), [script]
    while waiting:
        new = {name: each for name, each in waiting.pop().upstream.items() if name not in reached}
        reached |= new
        waiting += new.values()
    return {name: each.declared.get("note", "") for name, each in reached.items() if each.kind == "import"}


def measured_file(value: Any) -> str | None:
    """The path from the project's root, if the value stands for a file that a measurement returned."""
    name = value.get("$file") if isinstance(value, dict) and len(value) == 1 else None
    return f"{ATTACHED}/{name}" if isinstance(name, str) and ATTACHED_NAME.fullmatch(name) else None


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 119.5:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
