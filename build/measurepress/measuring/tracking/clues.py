"""The arguments of `gather_inputs`, until the runner calls `inputs_of`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from measurepress.measuring.tracking.trace import Trace
from measurepress.project import Project


@dataclass
class Clues:
    project: Project
    trace: Trace
    given: set[str]
    environment: Mapping[str, str]
    imports: list[str] = field(default_factory=list)
