"""Python imports this at start-up, so the tracer also reaches the Pythons that a script starts."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

import measurepress_clocks
import measurepress_notes
import measurepress_toll
import measurepress_tracer
import measurepress_wrappers

_elsewhere = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
if (_hidden := PathFinder.find_spec("sitecustomize", _elsewhere)) and _hidden.loader:
    _hidden.loader.exec_module(module_from_spec(_hidden))

if measurepress_notes.notes_file:
    measurepress_toll.share_in(f"{measurepress_notes.notes_file}.toll")
    measurepress_toll.seconds[0] += measurepress_toll.START
    measurepress_wrappers.install()
    measurepress_clocks.install()
    measurepress_tracer.install()
    if sys.platform != "linux" or os.environ.get("MEASUREPRESS_WATCH") == "0":
        measurepress_wrappers.watch_path_texts()
