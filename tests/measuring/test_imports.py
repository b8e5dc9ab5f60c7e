import json
import math
import re
import shutil
import sys

import numpy
import pandas
import pytest
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.tensor_pb2 import TensorProto
from tensorboard.summary.writer.event_file_writer import EventFileWriter
from tensorboard.util.tensor_util import make_tensor_proto
from tensorboardX import SummaryWriter

from measurepress.cli import main
from measurepress.measuring.imports import reading
from measurepress.measuring.imports.delimited import read_delimited
from measurepress.measuring.imports.stored import rows_of
from workspace import REPOSITORY

LOG = [{"step": 1, "loss": 2.5, "acc": None}, {"step": 2, "loss": 1.25, "acc": 0.5}]


class Publisher:
    """Declares one import, `runs`, and works in this process, since these tests are many and small."""

    def __init__(self, project, capsys):
        self.project, self.capsys, self.write = project, capsys, project.write

    def declare(self, path, **options):
        entry = ", ".join(f"{key} = {json.dumps(value)}" for key, value in {"path": path, **options}.items())
        self.write("pyproject.toml", f"[tool.measurepress.imports]\nruns = {{ {entry} }}\n")

    def run(self, *arguments, status=0):
        found, said = main(list(arguments), self.project.root), self.capsys.readouterr()
        self.said = said.out + said.err
        assert found == status, self.said
        return self.said

    def table(self, path, content=None, **options):
        if content is not None:
            self.write(path, content if isinstance(content, bytes) else content.encode())
        self.declare(path, **options)
        self.run("measure")
        return rows_of(self.project.value("runs"))

    def error(self, path, content=None, **options):
        if content is not None:
            self.write(path, content if isinstance(content, bytes) else content.encode())
        self.declare(path, **options)
        return self.run("measure", status=1)

    def events(self, folder, scalars, started=1, **options):
        """Writes (tag, step, value) with TensorBoard's format, and returns the file."""
        writer = SummaryWriter(str(self.project.root / "new"), **options)
        writer.add_text("config", "not a scalar")
        for tag, step, value in scalars:
            writer.add_scalar(tag, value, step)
        writer.close()
        for part, file in enumerate(sorted((self.project.root / "new").iterdir())):
            moved = self.write(
                f"{folder}/events.out.tfevents.{started}.jane-laptop.{part}", file.read_bytes()
            )
            file.unlink()
        return moved


@pytest.fixture
def publisher(project, capsys):
    return Publisher(project, capsys)


AS_SAVED = {
    "plain.csv": "step,loss,acc\n1,2.5,\n2,1.25,0.5\n",
    "excel.csv": "\ufeffsep=;\r\nOur runs;;\r\n\r\nStep;loss;acc;\r\n1;2,5;;\r\n2;1,25;0,5;\r\n;;;\r\n",
    "typed.csv": "step, loss, acc\n1, 2.5, n/a\n\n2, 1.25, 0.5",
    "pandas.tsv": "\tstep\tloss\tacc\n0\t1\t2.5\t\n1\t2\t1.25\t0.5\n",
    "metrics.csv": "acc,loss,step\n,2.5,1\n,1.25,2\n0.5,,2\n",
    "resumed.csv": '#{"t_start": 1, "env": 2}\nstep,loss,acc\n1,2.5,\n2,9.0,0.5\nstep,loss,acc\n2,1.25,\n',
    "diverged.csv": "step,loss,acc\n1,2.5,0.9\n2,1.25,0.5\n1,2.5,nan\n2,1.25,0.5\n3,",
    "restarted.csv": "step,loss,acc\n1,2.5,\n2,9,\n3,9,\n4,9,\n4,,0.9\n2,1.25,\n2,,0.5\n",
    "backwards.csv": "step,loss,acc\n2,1.25,0.5\n1,2.5,\n",
    "pasted.csv": "```csv\nstep,loss,acc\n1,2.5,\n2,1.25,0.5\n```\n",
    "summary.jsonl": '{"step": 1, "loss": 2.5}\n{"step": 2, "loss": 1.25}\n{"acc": 0.5}\n',
    "cut.csv": "step,acc,loss\n1,,2.5000\n2,0.5,1.2500\n3,0.6,1.125",
    "cut.jsonl": '{"step": 1, "loss": 2.5, "acc": NaN}\n{"step": 2, "loss": "1.25"}\n\n{"step": 2, "acc": 0.5}\n{"step": 3, "lo',
    "trainer_state.json": '{"global_step": 2, "log_history": [{"loss": 2.5, "step": 1}, {"loss": 1.25, "step": 2}, {"acc": 0.5, "step": 2}]}',
    "columns.json": '{"step": [1, 2], "loss": [2.5, 1.25], "acc": [null, 0.5]}',
}


def test_a_log_gives_one_table_however_it_was_saved(publisher):
    for name, content in AS_SAVED.items():
        assert publisher.table(name, content) == LOG, name
        assert ("left out" in publisher.said) == name.startswith(("cut", "diverged")), name
    pandas.DataFrame(LOG, index=[3, 9]).astype({"loss": "float32"}).to_parquet(
        publisher.project.root / "a.parquet"
    )
    assert publisher.table("a.parquet") == LOG


UNREADABLE = {
    "a.csv:3: '1,000' in the column 'step' is not a number": 'step,loss\n500,2\n"1,000",1\n',
    "a.tsv:2: '1,250' in the column 'size' is not a number": "size\tacc\n1,250\t0.5\n",
    "a.csv:3: '#DIV/0!' in the column 'acc' is not a number": "seed,acc\n0,0.5\n1,#DIV/0!\n",
    "a.csv:4: 'mean' in the column 'seed' is not a number; remove that row": "seed,acc\n0,0.5\n1,0.7\nmean,0.6\n",
    "a.csv:4: the row 'Mean score' sums up the others": "task,acc\na,0.5\nb,0.7\nMean score,0.6\n,\n",
    "a.csv:3: this row has 3 cells, not 2": "step,loss\n1,2.5\n2,1.2,1.3\n3,1.0\n",
    "a.csv:1: two columns are named 'acc'": "acc,acc\n1,2\n",
    "a.csv:1: the first row must name the columns": "1,2.5\n2,1.25\n",
    "a.csv:5: this line has no end, and its '0.6' is shorter": "step,acc\n1,0.25\n2,0.41\n3,0.55\n4,0.6",
    "a.csv:2: this file is not UTF-8": "name,acc\ncafé,1\n".encode("latin-1"),
    "a.jsonl:2: this line is not JSON": '{"step": 1}\n{"step": {"step": 2}\n{"step": 3}\n',
    "a.json: this JSON is not a table": "[1, 2]",
    "a.parquet: this is not a whole Parquet file": "PAR1",
    "a.tsv; fetch the file with 'git lfs pull'": "version https://git-lfs.github.com/spec/v1\nsize 9\n",
    "a.csv: some rows have no 'method'": "method,step,loss\nridge,1,4\n,2,3\nplain,1,5\n,2,4\n",
    "a.csv holds none": "step,loss\n",
    "a.xlsx; it reads CSV": "",
}


def test_a_file_that_cannot_be_read_names_its_line_and_the_cause(publisher):
    for message, content in UNREADABLE.items():
        assert message in publisher.error(message.split()[0].partition(":")[0].rstrip(";"), content)


def test_a_mistake_in_the_settings_names_its_line(publisher):
    publisher.write("logs/v0/metrics.csv", "step,loss\n1,2\n")
    for path, options, message in [
        ("log/{run}.csv", {}, "finds nothing at log/{run}.csv"),
        ("logs/v{v}", {}, 'to read its metrics.csv, write "logs/v{v}/metrics.csv"'),
        ("logs/{a}{b}", {}, "put text between them"),
        ("logs/{a", {}, "must each hold one name"),
        ("logs/v0/metrics.csv", {"notes": ""}, "did you mean 'note'?"),
        ("logs/v0/metrics.csv", {"columns": ["los"]}, "did you mean 'loss'?"),
    ]:
        assert message in publisher.error(path, **options).partition("pyproject.toml:2: ")[2]


def test_the_parts_of_a_path_become_columns(publisher):
    for name in ("adam/lr1e-3_seed10", "adam/lr1e-3_seed2", "3/lr0.1_seed2", ".old/lr1_seed1"):
        publisher.write(f"logs/{name}.csv", "acc\n0.5\n")
    rows = publisher.table("logs/{optimiser}/lr{lr}_seed{seed}.csv")
    assert (
        repr([list(row.values()) for row in rows])
        == "[['3', 0.1, 2, 0.5], ['adam', 0.001, 2, 0.5], ['adam', 0.001, 10, 0.5]]"
    )
    assert "its column 'acc' differs from the {acc} in its path" in publisher.error(
        "logs/adam/lr1e-3_seed{acc}.csv"
    )


def test_several_runs_in_one_file_are_not_taken_for_one_that_was_resumed(publisher):
    for header, names in (("seed", "0 1"), ("method", "a None"), ("width", "64 128"), ("code", "007 08")):
        lines = [
            f"{name},{step},{step + at / 2}" for at, name in enumerate(names.split()) for step in range(4)
        ]
        rows = publisher.table("all.csv", "\n".join([f"{header},step,loss", *lines, ""]))
        assert [f"{row[header]},{row['step']},{float(row['loss'])}" for row in rows] == lines
    assert len(publisher.table("sizes.csv", "step,error\n0.1,5\n0.1,6\n")) == 2
    assert len(publisher.table("finals.csv", "lr,step,acc\n0.1,100,0.5\n0.2,100,0.6\n0.3,100,0.7\n")) == 3


def test_a_label_that_comes_and_goes_leaves_the_last_step_last(publisher):
    log = "step,state,loss,acc\n1,ok,4,\n2,spike,9,\n3,ok,2,\n3,ok,,0.5\n"
    assert [row["loss"] for row in publisher.table("a.csv", log)] == [4, 9, 2]


def test_what_changes_when_a_run_resumes_does_not_make_it_two_runs(publisher):
    lines = [
        "epoch,day,mean_rank,step",
        "0,2026-03-01,9.5,1",
        "0,2026-03-01,9.5,2",
        "0,2026-03-02,4.5,2",
        "1,2026-03-02,4.5,3",
        "",
    ]
    assert [row["mean_rank"] for row in publisher.table("a.csv", "\n".join(lines))] == [9.5, 4.5, 4.5]


def test_scalars_that_are_saved_as_tensors(publisher):
    writer = EventFileWriter(str(publisher.project.root / "logs"))
    packed = TensorProto(dtype="DT_FLOAT", tensor_content=numpy.float32(0.1).tobytes())
    tensors = {
        "packed": packed,
        "listed": make_tensor_proto(numpy.float32(0.7)),
        "tokens": make_tensor_proto(2**40 + 1),
    }
    values = [
        {"tag": tag, "tensor": tensor}
        for tag, tensor in (tensors | {"histogram": make_tensor_proto([1.0, 2.0])}).items()
    ]
    writer.add_event(Event(step=5, summary={"value": values}))
    writer.close()
    assert publisher.table("logs") == [{"step": 5, "packed": 0.1, "listed": 0.7, "tokens": 2**40 + 1}]


def test_the_files_of_a_resumed_run_are_joined_but_two_runs_are_not(publisher):
    publisher.write("logs/9.csv", "step,loss\n1,4\n2,4\n3,4\n")
    publisher.write("logs/10.csv", "step,loss\n3,2\n4,2\n")
    assert [row["loss"] for row in publisher.table("logs/*.csv")] == [4, 4, 2, 2]
    assert "logs 1 step again" in publisher.said
    publisher.write("logs/other.csv", "step,loss\n1,5\n")
    assert "logs/9.csv and logs/other.csv start at one step" in publisher.error("logs/*.csv")


def test_a_restart_drops_what_was_trained_past_its_checkpoint(publisher):
    publisher.events("logs", [*(("loss", step, 9) for step in range(1, 6)), ("acc", 5, 0.9)])
    publisher.events("logs", [("loss", 2, 9), ("loss", 3, 1)], started=2)
    assert publisher.table("logs") == [{"step": n, "loss": loss} for n, loss in ((1, 9), (2, 9), (3, 1))]
    assert "it now ends at step 3, not at 5" in publisher.said


def test_records_with_a_count_of_their_own_are_no_restart(publisher):
    for piece, steps in enumerate((range(10, 50, 10), range(40, 70, 10))):
        lines = [f"{step},{piece},\n" for step in steps]
        lines[2:2] = [f"{batch},,{piece}\n" for batch in range(9)]
        publisher.write(f"v{1 - piece}.csv", "step,loss,val\n" + "".join(lines))
    rows = publisher.table("v*.csv", columns=["loss"])
    assert {row["step"]: row["loss"] for row in rows} == {10: 0, 20: 0, 30: 0, 40: 1, 50: 1, 60: 1}


def test_what_only_resembles_a_fault_is_read(publisher):
    assert len(publisher.table("a.csv", "method,error\nknn,0.5\nforest,0.4\nmean,0.9\n")) == 3
    assert publisher.table("b.csv", "step,norm,loss,norm\n1,5,2,6\n", columns=["loss"]) == [
        {"step": 1, "loss": 2}
    ]


def test_a_checkout_with_only_some_logs_never_loses_the_other_runs(publisher, tmp_path):
    home, pattern = publisher.project, "logs/s{seed}_*.csv"
    for name, step in (("s0_a", 1), ("s1_a", 1), ("s1_b", 2), ("s2_a", 1)):
        home.write(f"logs/{name}.csv", f"step,loss\n{step},{name[1]}\n")
    home.write(".gitignore", "logs/\n")
    whole = publisher.table(pattern)
    for name in ("s0_a", "s1_b"):
        clone = Publisher(home.clone(tmp_path / name), publisher.capsys)
        shutil.copytree(home.root / "logs", clone.project.root / "logs", dirs_exist_ok=True)
        (clone.project.root / f"logs/{name}.csv").unlink()
        assert clone.table(pattern) == whole and "unverified" in clone.run("status")
        clone.write("logs/s3_a.csv", "step,loss\n1,3\n")
        assert f"would lose what it holds of logs/{name[:2]}_*.csv" in clone.error(pattern)
        assert clone.project.read("measure/results/runs.json") == home.read("measure/results/runs.json")
    (home.root / "logs/s2_a.csv").unlink()
    assert publisher.table(pattern) == whole[:-1]
    shutil.rmtree(home.root / "logs")
    home.write("logs/s3_a.csv", "step,loss\n1,3\n")
    assert "would lose what it holds of logs/s0_*.csv and 1 more" in publisher.error(pattern)
    (home.root / "measure/results/runs.json").unlink()
    assert publisher.table(pattern) == [{"seed": 3, "step": 1, "loss": 3}]


def test_a_panel_of_weights_and_biases_gets_a_row_for_each_run_and_step(publisher):
    names = [f'"{run} - val/loss{end}"' for run in ("adam-s0", "sgd-s1") for end in ("", "__MIN", "__MAX")]
    export = f'"Step",{",".join(names)}\n"0","2","2","2","3","3","3"\n"5","","","","1.5","1.5","1.5"'
    assert publisher.table("export.csv", export, run="{optimiser}-s{seed}") == [
        {"optimiser": "adam", "seed": 0, "step": 0, "run": "adam-s0", "val/loss": 2},
        {"optimiser": "sgd", "seed": 1, "step": 0, "run": "sgd-s1", "val/loss": 3},
        {"optimiser": "sgd", "seed": 1, "step": 5, "run": "sgd-s1", "val/loss": 1.5},
    ]
    edited = "a - loss,a - loss__MIN,Step,note\n2,2,0,ok\n"
    assert publisher.table("edited.csv", edited) == [{"step": 0, "run": "a", "loss": 2, "note": "ok"}]


def test_events_of_a_run_that_was_resumed_and_is_still_being_written(publisher):
    publisher.events("logs/s0", [("loss", 1, 0.1), ("loss", 2, 9), ("acc", 2, 0.0), ("loss", 3, 9)])
    file = publisher.events("logs/s0", [("loss", 2, 0.7), ("loss", 3, math.nan), ("loss", 4, 9)], started=2)
    publisher.write("logs/s0.json", '{"batch": 8}')
    whole = file.read_bytes()
    file.write_bytes(whole[:-7])
    assert publisher.table("logs/s{seed}") == [
        {"seed": 0, "step": 1, "loss": 0.1, "acc": None},
        {"seed": 0, "step": 2, "loss": 0.7, "acc": 0},
        {"seed": 0, "step": 3, "loss": None, "acc": None},
    ]
    assert "logs 2 steps again" in publisher.said
    assert "jane-laptop" not in publisher.project.read("measure/results/runs.json")
    file.write_bytes(whole.replace(b"loss", b"lost", 1))
    assert "is damaged at byte" in publisher.error("logs/s{seed}")


def test_events_in_several_folders_keep_their_names_and_a_purge_counts(publisher):
    publisher.events("keras/train", [("loss", step, 1) for step in range(3)])
    publisher.events("keras/train", [("loss", 1, 2)], started=2, purge_step=1)
    publisher.events("keras/validation", [("loss", 0, 3)])
    assert publisher.table("keras") == [
        {"step": 0, "train/loss": 1, "validation/loss": 3},
        {"step": 1, "train/loss": 2, "validation/loss": None},
    ]


def test_changed_logs_make_it_stale_and_an_editor_needs_neither_them_nor_the_extra(publisher, monkeypatch):
    project = publisher.project
    for seed in (0, 1):
        publisher.events(f"logs/s{seed}", [("loss", 1, 2 + seed)])
    publisher.declare("logs/s{seed}", note="8 <H100>s")
    project.script("best", "{'loss': min(row['loss'] for row in runs)}", parameters="runs")
    publisher.write("content/a.md", "# A\n\nOf {{ runs | length }} runs, the best has {{ best.loss }}.")
    publisher.run("build")
    assert "Of 2 runs, the best has 2." in project.text() and "Imported" in project.text()
    publisher.events("logs/s2", [("loss", 1, 1)])
    assert "stale: logs/s2 appeared" in publisher.run("check", status=1)
    for name in [name for name in sys.modules if name.endswith("imports.events")]:
        monkeypatch.delitem(sys.modules, name)
    with monkeypatch.context() as editor:
        editor.setitem(sys.modules, "google_crc32c", None)
        assert "needs the extra 'logs'" in publisher.run("build", status=1)
        shutil.rmtree(project.root / "logs")
        shutil.rmtree(project.root / ".cache")
        publisher.declare("logs/s{seed}", note="Eight <H100>s")
        publisher.run("build")
    assert "Of 2 runs, the best has 2." in project.text() and "Eight <H100>s" in project.text()
    publisher.declare("logs/t{seed}")
    assert "its entry in pyproject.toml changed" in publisher.run("check", status=1)


def test_a_log_that_grows_during_the_build_is_read_once_and_is_stale_after_it(publisher, monkeypatch):
    log = publisher.write("log.csv", "step,loss\n1,2\n")

    def read_while_it_grows(text, *rest):
        log.write_text(f"{text}{len(text)},1\n")
        return read_delimited(text, *rest)

    monkeypatch.setattr(reading, "read_delimited", read_while_it_grows)
    assert publisher.table("log.csv") == [{"step": 1, "loss": 2}]
    assert "log.csv changed" in publisher.run("status")


def test_a_long_table_loses_no_digit_and_works_like_a_short_one(publisher):
    noise = numpy.random.default_rng(0).random((2, 26_000))
    frames = [
        pandas.DataFrame({"step": range(26_000), "loss": row, "acc": row.round(4), "tag": "x"}).assign(
            acc=lambda frame: frame.acc.where(frame.step % 2 == 1)
        )
        for row in noise
    ]
    for seed, frame in enumerate(frames):
        publisher.write(f"s{seed}.csv", frame.to_csv(index=False).encode())
    rows = publisher.table("s{seed}.csv")
    assert [row["loss"] for row in rows] == noise.ravel().tolist()
    assert [row["acc"] for row in rows[1::2]] == noise.ravel()[1::2].round(4).tolist()
    shown = {
        "runs | length": "52,000",
        "runs[-1].step": "25,999",
        "runs | where(seed=1, step=[3, 4]) | column('step') | join": "3, 4",
        "(runs | one(seed=1, step=3)).acc | round(4)": f"{noise[1, 3]:.4f}",
        "runs | rejectattr('acc', 'none') | selectattr('step', 'lt', 10) | length": "10",
        "runs | last(by='seed') | column('step') | sum": "51,998",
        "(runs | summarise('loss', by='tag') | first).loss | round(6)": f"{noise.mean():.6f}",
        "(runs | max(attribute='loss')).loss | round(6)": f"{noise.max():.6f}",
    }
    publisher.write("content/a.md", "# A\n\n" + " ".join(f"({{{{ {source} }}}})" for source in shown))
    publisher.run("build")
    assert " ".join(f"({text})" for text in shown.values()) in publisher.project.text()
    assert "runs = a table of 52000 rows" in publisher.run("values")
    publisher.write("content/a.md", "# A\n\n```table\ndata: runs\n```")
    assert "52,000 rows is too long to show" in publisher.run("build", status=1)


def test_columns_drops_idle_steps_but_no_run(publisher):
    log = "seed,host,step,loss,acc\n0,jane,1,3,\n0,jane,2,2,0.5\n1,jane,1,3,\n1,jane,2,2,\n"
    assert publisher.table("a.csv", log, columns=["acc"]) == [
        {"step": 2, "seed": 0, "acc": 0.5},
        {"step": 1, "seed": 1, "acc": None},
    ]


def test_too_much_is_refused_with_a_way_to_narrow_it(publisher, monkeypatch):
    publisher.write("a.csv", "step,loss,lr,acc\n" + "".join(f"{step},1,1,1\n" for step in range(100)))
    monkeypatch.setattr(reading, "MAX_CELLS", 300)
    assert 'with columns = ["loss"]' in publisher.error("a.csv")
    assert publisher.table("a.csv", columns=["loss"])[-1] == {"step": 99, "loss": 1}
    publisher.write("b.csv", b"\n" * (reading.MAX_RECORDS + 1))
    assert "let its path match fewer runs" in publisher.error("b.csv")


def test_the_first_steps_in_the_docs_give_curves_a_table_and_a_tested_claim(publisher):
    steps = (REPOSITORY / "docs/runs.md").read_text()
    publisher.write("pyproject.toml", re.search(r"(?s)```toml\n(.*?)```", steps)[1])
    publisher.write("content/a.md", re.search(r"(?s)````markdown\n(.*?)````", steps)[1])
    for optimiser, level in (("adam", 0.9), ("sgd", 0.8)):
        for seed in range(3):
            lines = f"step,loss,accuracy\n1,3,\n2,2,\n3,1,\n3,,{level + seed / 100:.2f}\n"
            publisher.write(f"logs/{optimiser}/seed{seed}/metrics.csv", lines)
    publisher.run("build")
    text = publisher.project.text()
    assert "by 0.1 (95% interval 0.0773 to 0.123)" in text and "adam0.910 ± 0.010" in text
    assert "Welch's t-test" in text and "8 H100s" in text and " ran " not in text


def test_diff_compares_with_the_imports_that_a_revision_had(publisher):
    publisher.write("content/a.md", "# A\n\n{{ runs[0].acc }}")
    publisher.table("old.csv", "acc\n0.5\n")
    publisher.project.git("init")
    publisher.project.commit()
    publisher.table("new.csv", "acc\n0.75\n")
    report = publisher.run("diff", "HEAD")
    assert "| 0.5 | 0.75 |" in report and "does not build" not in report
