"""IPython as Jupyter's kernel sets it up, but in this process, which spares starting a kernel."""
# mypy: allow-untyped-calls

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, ClassVar

from IPython.core import page
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from measurepress_files import refusing_missing_glyphs
from traitlets.config import Config

from measurepress.notebooks.cells import Output

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
INSTALLING = re.compile(
    r"^(?!\s*(?:echo|printf|grep)\b[^;&|]*$).*?(?<![\w-])(?:pip[\d.]*|pipx|conda|(?:micro)?mamba|uv|poetry|apt|apt-get|brew|npm|yum|dnf)[\"']?"
    r"(?: +-\S+)* +(?:install|uninstall|update|upgrade|add|sync|remove)\b"
)


class Outputs:
    """Those of all the cells so far. Printing is caught at the descriptors, as compiled code prints too."""

    def __init__(self, folder: Path) -> None:
        self.by_cell: list[list[Output]] = []
        self._files = {name: folder / name for name in ("stdout", "stderr")}
        self._unread: dict[str, Any] = {}
        self._displays: dict[str, list[Output]] = {}
        self._clears_at_next = False

    @contextmanager
    def caught(self) -> Iterator[None]:
        before = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
        for descriptor, (name, path) in enumerate(self._files.items(), 1):
            with path.open("ab") as file:
                os.dup2(file.fileno(), descriptor)
            self._unread[name] = path.open(encoding="utf-8", errors="replace", newline="")
        try:
            yield
        finally:
            for descriptor, earlier in before.items():
                os.dup2(earlier, descriptor)

    def start_cell(self) -> None:
        self.by_cell.append([])
        self._clears_at_next = False

    def take_printed(self) -> None:
        for name, unread in self._unread.items():
            with suppress(OSError, ValueError, AttributeError):  # A cell may have closed or replaced it.
                getattr(sys, name).flush()
            if text := unread.read():
                self._append({"output_type": "stream", "name": name, "text": text})

    def add(self, output: Output, display_id: str = "", is_update: bool = False) -> None:
        self.take_printed()
        for earlier in self._displays.get(display_id, ()):
            earlier |= {"data": output["data"], "metadata": output["metadata"]}
        if not is_update:
            self._append(output)
            if display_id:
                self._displays.setdefault(display_id, []).append(output)

    def clear(self, wait: bool) -> None:
        self.take_printed()
        self._clears_at_next = wait
        if not wait:
            self.by_cell[-1].clear()

    def _append(self, output: Output) -> None:
        if self._clears_at_next:
            self.by_cell[-1].clear()
        self._clears_at_next = False
        self.by_cell[-1].append(output)


class Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        output = {"output_type": "display_data", "data": data, "metadata": metadata}
        display_id = (options.get("transient") or {}).get("display_id", "")
        self.shell.outputs.add(output, display_id, options.get("update", False))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear(wait)


class ResultHook(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.add({"output_type": "execute_result", "data": format_dict, "metadata": md_dict})

    def quiet(self) -> bool:
        """IPython would look for the semicolon in its history, which a magic's own cell never enters."""
        return bool(self.semicolon_at_end_of_expression(self.shell.code_running))


class Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        is_plot = hasattr(type(obj), "savefig")
        with refusing_missing_glyphs() if is_plot else nullcontext():
            return super().format(obj, include, exclude)


class Compiler(CachingCompiler):
    latest_names: ClassVar[list[str]] = []  # `%run` makes a compiler of its own

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        self.latest_names.append(name := super().get_code_name(raw_code, transformed_code, number))
        return name


def _spare_the_screen() -> None:
    """After each cell, pyplot draws its stale figures for a screen. That is a third of a plot's time."""
    if figures := sys.modules.get("matplotlib._pylab_helpers"):
        for manager in figures.Gcf.get_all_fig_managers():
            manager.canvas.figure.stale = False


class Shell(InteractiveShell):
    outputs: Outputs
    errors: list[BaseException]  # of this cell, also those that IPython only shows, as from drawing a plot
    code_running: str

    @classmethod
    def start(cls, work: Path) -> "Shell":
        """With none of this user's own profile, which another machine would not have."""
        config = Config()
        config.HistoryManager.enabled = False
        config.InlineBackend.figure_formats = {"retina"}
        config.InlineBackend.rc = {"svg.hashsalt": "measurepress"}
        classes = {
            "display_pub_class": Publisher,
            "displayhook_class": ResultHook,
            "compiler_class": Compiler,
        }
        folder = work / "ipython"
        shutil.rmtree(folder, ignore_errors=True)  # A notebook that times itself is run twice.
        folder.mkdir()
        shell = cls.instance(config=config, ipython_dir=str(folder), **classes)
        shell.outputs = Outputs(folder)
        for name in INSTALLERS:
            shell.register_magic_function(lambda line: None, "line", name)
        shell.set_hook("show_in_pager", page.as_hook(page.display_page), 99)
        shell.events.register("post_execute", _spare_the_screen)
        return shell

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)
        self.configurables.append(self.display_formatter)  # type: ignore[arg-type]

    def run(self, code: str) -> tuple[str, BaseException | None]:
        """Returns the file name that the cell's frames have, and its first error."""
        self.errors, self.code_running, Compiler.latest_names = [], code, []
        self.outputs.start_cell()
        result = self.run_cell(code, store_history=True)
        self.outputs.take_printed()
        error = result.error_before_exec or result.error_in_exec or next(iter(self.errors), None)
        return next(iter(Compiler.latest_names), ""), error

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **options: Any) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            self.errors.append(error)

    def showsyntaxerror(self, *_: Any, **options: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """A page can show no window and no widget."""
        return super().enable_matplotlib("inline")

    def system(self, cmd: str) -> None:
        if not INSTALLING.search(cmd):
            self.outputs.take_printed()
            command = self.var_expand(cmd, depth=1)
            shell = os.environ.get("SHELL") if os.name == "posix" else None
            ended = subprocess.run(command, shell=True, executable=shell, stderr=subprocess.STDOUT)
            self.user_ns["_exit_code"] = ended.returncode

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return super().getoutput("exit" if INSTALLING.search(cmd) else cmd, split, depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in ("bash", "sh", "script", "system", "sx"):
            commands = cell.replace("\\\n", " ").split("\n")
            cell = "\n".join(":" if INSTALLING.search(command) else command for command in commands)
        return super().run_cell_magic(magic_name, line, cell)
