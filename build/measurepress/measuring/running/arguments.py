"""What a point is given: its axes, and the values and files of the points that it uses."""

from collections.abc import Callable
from dataclasses import dataclass

from measurepress.measuring.running.jobs import Job
from measurepress.measuring.scripts import Params, Script
from measurepress.measuring.storage import checkpoints
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.storage.store import ATTACHED
from measurepress.project import Project


@dataclass(frozen=True)
class Source:
    """An upstream run, and where its files are."""

    run: Run
    files: str
    attached: str

    @classmethod
    def stored(cls, project: Project, name: str, run: Run) -> "Source":
        return cls(
            run, checkpoints.files_dir(project, name, run).relative_to(project.root).as_posix(), ATTACHED
        )


def make_job(
    script: Script, params: Params, source_of: Callable[[Script, Params], Source], cause: str
) -> Job:
    arguments = {axis: value for axis, value in params.items() if axis in script.parameters}
    folders: dict[str, str | list[str]] = {}
    attached: dict[str, str] = {}
    for name, other in script.upstream.items():
        sources = [source_of(other, point) for point in other.points(params)]
        many = bool(other.axes.keys() - params.keys())
        if name in script.parameters and name not in params and other.kind == "import":
            from measurepress.measuring.imports.stored import rows_of

            arguments[name] = rows_of(sources[0].run.value)
        elif name in script.parameters and name not in params:
            arguments[name] = [source.run.row for source in sources] if many else sources[0].run.row
            attached |= {
                file: f"{source.attached}/{file}" for source in sources for file in source.run.attached
            }
        if f"{name}_files" in script.parameters:
            folders[f"{name}_files"] = [source.files for source in sources] if many else sources[0].files
    return Job(script, params, arguments, folders, attached, {}, cause)
