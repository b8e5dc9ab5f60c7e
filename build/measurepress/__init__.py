"""A static site generator for explainer pages whose numbers are measured."""

from typing import Any


def load(name: str) -> Any:
    """The stored value of a measurement, for a notebook's cell: a dict, or a list of rows for a sweep.

    A build runs that measurement before the notebook. In Jupyter, this gives what was last stored.
    """
    from measurepress.notebooks import loading

    if loading.given is None:
        from measurepress.measuring.notebooks import stored_value

        return stored_value(name)
    return loading.from_build(name)
