"""The installed distributions behind a script's imports."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata


def versions_of(modules: Iterable[str]) -> dict[str, str]:
    libraries = sorted(set(modules) - sys.stdlib_module_names)
    return {name: version for module in libraries for name, version in _distributions_of(module)}


def forget_versions() -> None:
    """A library may have been upgraded since this process last asked."""
    for cached in (_distributions_of, _providers, installed_version):
        cached.cache_clear()


@cache
def _distributions_of(module: str) -> list[tuple[str, str]]:
    if version := installed_version(module):  # the usual case, and a hundred times as quick
        return [(module, version)]
    return [(name, version) for name in _providers().get(module, ()) if (version := installed_version(name))]


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


@cache
def installed_version(distribution: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(distribution)
    return None
