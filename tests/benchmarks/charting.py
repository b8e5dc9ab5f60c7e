"""An author edits one chart and builds, with its stills and without."""

from statistics import median

from timing import NO_CHROME, OURS, timed

from workspace import Workspace

ROWS = "[{'x': x, 'group': group, 'seed': seed, 'y': x * x + seed} for group in 'ab' for seed in range(3) for x in range(20)]"
CHART = "# A\n\n```chart\nkind: line\ndata: m.rows\nx: x\ny: y\ncolor: group\nspread: seed\nlabels: {y: %s}\n```\n"


def run(folder):
    project = Workspace(folder)
    project.script("m", f"{{'rows': {ROWS}}}")
    for name, env in (("with its stills", {}), ("without Chrome", NO_CHROME)):
        seconds = []
        for edit in range(6):
            project.write("content/a.md", CHART % f"{name} {edit}")
            seconds.append(timed([*OURS, "build"], folder, env)[0])
        assert len(list(folder.glob("content/.stills/*.svg"))) == (0 if env else 2)
        print(f"Edit a chart and build, {name}: {median(seconds[1:]):.2f} s")
