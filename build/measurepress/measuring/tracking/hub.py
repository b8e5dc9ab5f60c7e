"""Hugging Face's cache, in which a model's name and revision say what was read."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from measurepress.patterns import regex

MODEL_FILE = regex(r"(?:models|datasets|spaces)--([^/]+)/(refs|snapshots)/(.+)")

IN_MODELS = regex(r"(models|datasets|spaces|kernels)--|version\.txt|CACHEDIR\.TAG|blobs/|\.|$")
IN_HOME = regex(r"(hub|xet|assets|modules|token|stored_tokens|accelerate)/|\.|$")


class Hub:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        caches = environment.get("XDG_CACHE_HOME", "~/.cache")
        self._home = self._folder(environment.get("HF_HOME") or f"{caches}/huggingface")
        chosen = environment.get("HF_HUB_CACHE") or environment.get("HUGGINGFACE_HUB_CACHE")
        self._models = self._folder(chosen or f"{self._home}hub")

    def holds(self, path: str) -> bool:
        """Not what `datasets` derives, nor what the user keeps beside the cache: those are data."""
        folder = path + os.sep
        return folder.startswith((self._models, self._home)) and any(
            folder.startswith(top) and inside.match(folder.removeprefix(top).replace(os.sep, "/"))
            for top, inside in ((self._models, IN_MODELS), (self._home, IN_HOME))
        )

    def is_prepared(self, path: str) -> bool:
        """A data set as `datasets` stores it, which none of the project's code shaped as `map` would."""
        return path.startswith(f"{self._home}datasets") and not os.path.basename(path).startswith("cache-")

    def model_of(self, path: str) -> tuple[str, str] | None:
        """`owner/model@branch` or `owner/model@commit`, and the commit."""
        file = MODEL_FILE.fullmatch(Path(path.removeprefix(self._models)).as_posix())
        if not file or not os.path.isfile(path):
            return None
        name, folder, rest = file[1].replace("--", "/"), file[2], file[3]
        if folder == "refs":
            return f"{name}@{rest}", Path(path).read_text().strip()
        commit = rest.partition("/")[0]
        return f"{name}@{commit}", commit

    def commit_of(self, model: str) -> str | None:
        """What a branch stands for on this machine, if the model is here."""
        name, _, branch = model.partition("@")
        files = Path(self._models).glob(f"*s--{name.replace('/', '--')}/refs/{branch}")
        return next((file.read_text().strip() for file in files), None)

    def _folder(self, path: str) -> str:
        """huggingface_hub expands the variables in it. They are the run's, which may not be ours."""
        variable = r"\$(\w+)|\$\{(\w+)\}" + r"|%(\w+)%" * (os.name == "nt")
        path = re.sub(variable, lambda name: self._environment.get(name[name.lastindex or 0], name[0]), path)
        return os.path.join(os.path.abspath(os.path.expanduser(path)), "")
