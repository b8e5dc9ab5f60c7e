"""The command line. Each command imports what it needs late, so that a rebuild starts quickly."""

import argparse
import atexit
import gc
import io
import os
import sys
from pathlib import Path

from measurepress.problems import ProblemsFound
from measurepress.project import Project, open_project

EXTRAS = {"distributed": "distributed", "pagefind": "'pagefind[bin]'"}


def main(arguments: list[str] | None = None, root: Path | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    gc.set_threshold(100_000)  # imports and parsed JSON make many objects and almost no garbage
    atexit.register(gc.freeze)  # or Python would search them all once more as it ends
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    try:
        if options.command == "new":
            from measurepress.starter import create_project

            create_project(options.folder)
        else:
            _run(open_project(root or Path.cwd()), options)
    except ProblemsFound as found:
        print(found, file=sys.stderr)
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        target = EXTRAS.get(module) or ("-e ." if root else {"yaml": "pyyaml"}.get(module, module))
        print(f"the package '{module}' is missing; install it with: pip install {target}", file=sys.stderr)
    except BrokenPipeError:  # as in `status | head`. Python would fail again when it flushes at its end
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"{error.filename or 'measurepress'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1


def _run(project: Project, options: argparse.Namespace) -> None:
    from measurepress import measuring

    run = measuring.RunOptions(
        names=tuple(options.names), force=options.force, jobs=options.jobs, scheduler=options.scheduler
    )
    if options.command == "status":
        from measurepress.measuring.report import describe

        measurements = measuring.assess(project)
        measurements.save()
        print(describe(measurements))
    elif options.command == "measure":
        for notice in measuring.notices(measuring.measure(project, run)):
            print(notice)
    elif options.command == "accept":
        from measurepress.measuring.accepting import accept

        accept(project, options.names)
    elif options.command == "debug":
        from measurepress.measuring.debugging import debug

        debug(project, options.name, options.point)
    elif options.command == "values":
        from measurepress.catalogue import list_values

        list_values(project, options.names)
    elif options.command == "diff":
        from measurepress.changes.diff import diff

        print(diff(project, options.revision))
    elif options.command == "preview":
        from measurepress.preview import serve

        serve(project, options.port, options.measure)
    else:
        from measurepress import pipeline

        if options.command == "build":
            pipeline.build(project, run, measure=not options.no_measure)
        elif options.command == "check":
            pipeline.check(project)
        elif options.command == "export":
            pipeline.export(project, options.folder, options.articles)
        else:
            pipeline.reproduce(project, run)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="measurepress", description="Build explainer pages whose numbers are measured."
    )
    parser.set_defaults(names=[], force=False, jobs=None, scheduler=None)
    add = parser.add_subparsers(dest="command", metavar="COMMAND").add_parser
    build = add("build", help="run stale measurements and write the site (the default)")
    add("check", help="make every check of a build, but run and write nothing")
    add("status", help="say which measurements are stale, and why")
    measure = add("measure", help="run stale measurements only")
    accept = add("accept", help="keep results whose code changed, if the edit cannot move them")
    reproduce = add("reproduce", help="rerun in a scratch folder and compare with the stored numbers")
    debug = add("debug", help="run one point on the terminal, where breakpoint() works; store nothing")
    values = add("values", help="list the values that articles can use")
    diff = add("diff", help="list, in Markdown, the published values that differ from a git revision")
    export = add("export", help="write values, tables and figures for a LaTeX paper; run nothing")
    preview = add("preview", help="serve the site on 127.0.0.1 and reload it on each save")
    new = add("new", help="start a small project")

    build.add_argument("--no-measure", action="store_true", help="treat a stale result as an error")
    for command in (measure, reproduce, values):
        command.add_argument("names", nargs="*", metavar="NAME", help="measurements (default: all)")
    for command in (build, measure):
        command.add_argument("--force", action="store_true", help="rerun fresh measurements too")
        command.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    for command in (build, measure, reproduce):
        command.add_argument("--jobs", "-j", type=_positive, metavar="N", help="default: one per core")
    accept.add_argument("names", nargs="+", metavar="NAME")
    debug.add_argument("name", metavar="NAME")
    debug.add_argument("point", nargs="*", metavar="AXIS=VALUE", help="default: each axis's first value")
    diff.add_argument("revision", nargs="?", default="HEAD", metavar="REF", help="default: HEAD")
    export.add_argument("folder", metavar="DIR")
    export.add_argument("articles", nargs="*", metavar="ARTICLE", help="default: all")
    preview.add_argument("--port", type=int, help="default: the first free one from 8000")
    preview.add_argument("--measure", action="store_true", help="also run what a save makes stale")
    new.add_argument("folder", type=Path, metavar="DIR")

    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["build", *arguments]
    options = parser.parse_args(arguments)
    if options.command == "build" and options.no_measure and (options.force or options.scheduler):
        parser.error("--no-measure cannot go with --force or --scheduler")
    return options


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
