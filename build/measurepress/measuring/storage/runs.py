"""One point of a measurement, as it was run once."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from measurepress.files import digest
from measurepress.measuring.scripts import Params


@dataclass(frozen=True)
class Run:
    params: Params
    inputs: dict[str, Any]  # "kind:subject" -> fingerprint
    upstream: dict[str, str]  # measurement -> identity of the runs that were read
    files: int  # how many are in its folder in .cache/. Their names and digests could tell on the machine
    attached: list[str]  # the files in its value
    provenance: dict[str, Any]
    identity: str  # of what later steps can see of it
    load: Callable[[], dict[str, Any]] = field(compare=False, repr=False)  # a large value is read if used
    manifest: dict[str, str] = field(default_factory=dict, compare=False)  # of the files, while it is known

    @classmethod
    def of(cls, value: dict[str, Any], **facts: Any) -> "Run":
        """`files` are digests by name, or their number with the `identity` that they gave."""
        if isinstance(manifest := facts["files"] or {}, dict):
            identity = identity_of(facts["params"], value, manifest)
            facts |= {"files": len(manifest), "identity": identity, "manifest": manifest}
        return cls(**facts, load=partial(dict, value))

    @cached_property
    def value(self) -> dict[str, Any]:
        return self.load()

    @property
    def row(self) -> dict[str, Any]:
        return {**self.params, **self.value}

    @property
    def facts(self) -> dict[str, Any]:
        names = (
            "params",
            "inputs",
            "upstream",
            "files",
            *["identity"] * bool(self.files),
            "attached",
            "provenance",
        )
        return {name: getattr(self, name) for name in names}

    @cached_property
    def signature(self) -> str:
        """Names this outcome of these inputs, on whichever machine and under whichever script's name."""
        return digest(json.dumps([self.identity, self.inputs, self.upstream], sort_keys=True).encode())

    def checksum(self, is_identity_stored: bool) -> str:
        """An identity that is computed covers the value and the point, and one that is stored does not."""
        rest = [self.files, self.params, self.value] if is_identity_stored else []
        return digest(
            json.dumps([self.signature, self.attached, self.provenance, *rest], sort_keys=True).encode()
        )


def identity_of(params: Params, value: dict[str, Any], manifest: dict[str, str]) -> str:
    return digest(json.dumps([params, value, manifest]).encode())
