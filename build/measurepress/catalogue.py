"""Lists the values that an editor can use, with their contents."""

import json
from collections.abc import Iterator
from typing import Any

from measurepress import measuring
from measurepress.articles.values.rows import column_names
from measurepress.articles.values.wording import as_data
from measurepress.measuring.imports.columns import Columns
from measurepress.measuring.results import measured_file
from measurepress.project import Project

SAMPLES = 8


def list_values(project: Project, names: list[str]) -> None:
    measurements = measuring.assess(project)
    for name in measuring.select(measurements, names):
        if not names and measurements.statuses[name].script.kind == "notebook":
            continue  # Its variables are for its own text.
        result, cause = measurements.results[name], measurements.stale.get(name)
        print(f"# {result.script}" + (f" (stale: {cause})" if cause else ""))
        for line in _describe(name, result.value) if result.value is not None else ():
            print(line)
        print()


def _describe(path: str, value: Any) -> Iterator[str]:
    if measured_file(value):
        yield f"{path} = {_brief(value)}: {measured_file(value)}"
    elif isinstance(value, dict) and "data" in value and "layout" in value:
        yield f"{path} = a Plotly figure"
    elif isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _describe(
                f"{path}.{key}" if key.isidentifier() else f"{path}[{json.dumps(key)}]", item
            )
    elif isinstance(value, Columns):
        yield f"{path} = a table of {len(value)} rows"
        for name in value.by_name:
            yield f"    {name}: {_sample(list(map(_brief, value.distinct(name)[: SAMPLES + 1])))}"
    elif _is_table(value):
        yield f"{path} = a table of {len(value)} row{'s' * (len(value) > 1)}"
        yield from _columns(value, "    ")
    else:
        yield f"{path} = {_brief(value)}"


def _columns(rows: list[dict[str, Any]], indent: str) -> Iterator[str]:
    for name in column_names(rows):
        cells = [row[name] for row in rows if name in row]
        if all(map(_is_table, cells)):
            yield f"{indent}{name}: a table in each row; open it with | unnest({name!r})"
            yield from _columns([row for cell in cells for row in cell], indent + "    ")
        else:
            yield f"{indent}{name}: {_sample(list(dict.fromkeys(map(_brief, cells))))}"


def _is_table(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(row, dict) and not measured_file(row) for row in value)


def _brief(value: Any) -> str:
    file = measured_file(value)
    if file:
        return f"a measured {file.rpartition('.')[2].upper()} file"
    if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
        kinds = dict.fromkeys(
            "a list" if isinstance(item, list) else _brief(item) for item in value[:SAMPLES]
        )
        return f"a list of {len(value)}, holding {_sample(list(kinds))}"
    if isinstance(value, list):
        return f"[{_sample([_brief(item) for item in value[: SAMPLES + 1]])}]"
    if isinstance(value, dict):
        return f"{{{_sample(list(value))}}}"
    return as_data(value) if type(value) is float else json.dumps(value, ensure_ascii=False)[:70]


def _sample(words: list[str]) -> str:
    return ", ".join(words[:SAMPLES] + ["…"] * (len(words) > SAMPLES))
