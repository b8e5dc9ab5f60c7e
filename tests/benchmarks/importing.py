"""20 runs of 100,000 steps in each format: imported, drawn and rebuilt; and how soon far more is refused."""

import gzip
import os
import statistics
import struct
import subprocess
import time

import numpy
import pandas
from tensorboard.compat.proto.event_pb2 import Event
from timing import OURS, timed

from chart_data import figures
from measurepress.measuring.imports.events import checksum
from workspace import Workspace

STEPS, SEEDS, OPTIMISERS = 100_000, 10, ("adam", "sgd")
SPIKE = 50  # in a single step of a single run
ARTICLE = """
# Runs

```let
final: runs | last(by=["optimiser", "seed"])
gap: final | compare("loss", by="optimiser", a="adam", b="sgd", over="seed")
```

[Adam ends lower]{check="gap.high < 0"}.

```chart
kind: line
data: runs
x: step
y: loss
color: optimiser
spread: seed
uncertainty: sd
smooth: 0.9
```

```table
data: final
rows: optimiser
spread: seed
best: {loss: min, acc: max}
```
"""


def log_of(optimiser, seed):
    """A loss at each step, and an accuracy at each hundredth, in single precision as training gives them."""
    chance, steps = numpy.random.default_rng([seed, len(optimiser)]), numpy.arange(1, STEPS + 1)
    loss = 3 / steps**0.2 + (optimiser == "sgd") * 0.2 + chance.normal(0, 0.03, STEPS)
    if (optimiser, seed) == ("sgd", 3):
        loss[54_321] = SPIKE
    acc = numpy.where(steps % 100 == 0, 1 - loss / 4, numpy.nan)
    return pandas.DataFrame({"step": steps, "loss": loss.astype("f4"), "acc": acc.astype("f4")})


def write_events(log, folder):
    """TensorBoard's own writer would take minutes."""
    folder.mkdir()
    with open(folder / "events.out.tfevents.1.host", "wb") as file:
        for tag in ("loss", "acc"):
            event = Event(wall_time=1.8e9)
            scalar = event.summary.value.add(tag=tag)
            for event.step, scalar.simple_value in log[["step", tag]].dropna().itertuples(index=False):
                record = event.SerializeToString()
                head = struct.pack("<Q", len(record))
                file.write(
                    head + struct.pack("<I", checksum(head)) + record + struct.pack("<I", checksum(record))
                )


WRITERS = {
    "": write_events,
    ".csv": lambda log, file: log.astype({"loss": float, "acc": float}).to_csv(file, index=False),
    ".jsonl": lambda log, file: log.to_json(file, orient="records", lines=True, double_precision=15),
    ".parquet": lambda log, file: log.to_parquet(file),
}


def run(folder):
    for suffix, write in WRITERS.items():
        project = Workspace(folder / f"runs{suffix}")
        project.write(
            "pyproject.toml", f'[tool.measurepress.imports]\nruns = "logs/{{optimiser}}/seed{{seed}}{suffix}"'
        )
        project.write("content/a.md", ARTICLE)
        for optimiser in OPTIMISERS:
            (project.root / "logs" / optimiser).mkdir(parents=True)
            for seed in range(SEEDS):
                write(log_of(optimiser, seed), project.root / f"logs/{optimiser}/seed{seed}{suffix}")
        seconds, memory = timed([*OURS, "build"], project.root)
        rebuild = statistics.median(timed([*OURS, "build"], project.root)[0] for _ in range(5))
        stored = (project.root / "measure/results/runs.json").stat().st_size
        loaded = ("a.html", "assets/figures-", "assets/theme-")
        page = sum(
            len(gzip.compress(data)) for name, data in project.snapshot().items() if name.startswith(loaded)
        )
        highest = max(y for trace in figures(project)[0]["data"] for y in trace["y"] if y is not None)
        print(
            f"{suffix or 'events'}: imported and drawn in {seconds:.1f} s and {memory:.0f} MB, rebuilt in {rebuild:.2f} s;"
            f" {stored / 1e6:.0f} MB stored, a page of {page / 1e3:.0f} kB gzipped, besides Plotly; a spike of {SPIKE} is drawn at {highest:g}"
        )
        for copy in range(18):
            os.symlink("adam", project.root / f"logs/copy{copy}")
        started = time.perf_counter()
        refusal = subprocess.run([*OURS, "build"], cwd=project.root, capture_output=True, text=True)
        assert refusal.returncode == 1 and "fewer runs" in refusal.stderr, refusal.stderr
        print(f"  ten times as many runs are refused in {time.perf_counter() - started:.1f} s")
