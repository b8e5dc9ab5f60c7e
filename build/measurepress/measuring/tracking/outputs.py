"""The files that a run left behind, and how each came about."""

import glob
import os
import re
from typing import NamedTuple

from measurepress.measuring.tracking.evidence import Evidence

LATEST = 2**63  # the moment of a change that nobody saw
WRITING = ("write", "append", "create", "update")


class Output(NamedTuple):
    """Its `maker` is one of these:

    - "code": the run's Python wrote it.
    - "program": only programs that the run started did.
    - "download": a library fetched it.
    - "library": a library derived it from a download, with none of the project's code.
    - "addition": it was there before, and the run added to it.
    - "unseen": it appeared or changed during a run that the kernel did not watch.
    """

    content: str
    moment: int  # of its last change, in the time of the file system
    maker: str
    sought: bool  # the run would have taken one that was there instead, so it may be a memo
    addresses: list[str]  # for a download, the texts in the code that say where it came from


def outputs_of(run: Evidence) -> dict[str, Output]:
    trace, unseen, outputs = run.trace, _made_unseen(run), {}
    written = {path for path, touch in trace.touched.items() if trace.is_new(path) or touch.is_updated}
    sought = (path for path, each in trace.touched.items() if each.is_made and ("own", "seek") in each.doers)
    searched = {*run.searched, *sought}
    for path in filter(os.path.isfile, written | unseen):
        if run.is_bookkeeping(path) or run.is_foreign(path):
            continue
        touch, address = run.touch(path), trace.address_of(path)
        before = touch.before_writing()
        maker = "download" if address else _maker_of(run, path, path in unseen)
        is_first = not any(before.values()) and maker != "addition"
        is_sought = None in before.values() or touch.verbs.keys() >= {"append to nothing", "read"}
        is_sought |= path in unseen or (is_first and os.path.dirname(path) in searched)
        content = run.fingerprints.of_path("file", path)
        outputs[path] = Output(content, touch.last_changed, maker, is_sought, _parts_of(address, run))
    return outputs


def _maker_of(run: Evidence, path: str, is_unseen: bool) -> str:
    touch = run.touch(path)
    if run.hub.is_prepared(path):
        return "library"
    if is_unseen:
        return "unseen"
    if "append" in touch.before_writing() or not run.trace.is_new(path):
        return "addition"
    writers = {by for by, verb in touch.doers if verb in WRITING}
    return "program" if writers == {"program"} else "code"


def _parts_of(address: str, run: Evidence) -> list[str]:
    """The literals that an address was put together from. There are none if the library chose it."""
    parts = [text for text in run.hints.strings if "/" in text[1:] and text in address] if address else []
    if not parts:
        return []
    for part in parts:
        address = address.replace(part, " ")
    rest = re.split(r"[ /?=&]", address) + re.findall(r"\w+", address)
    return sorted({*parts, *run.hints.literals.intersection(rest)} - {""})


def _made_unseen(run: Evidence) -> set[str]:
    """Where no kernel watched: what the run looked for in vain and has now, as after `torch.save`."""
    trace = run.trace
    if trace.is_whole or not (run.unseen or trace.said["compiled"]):
        return set()
    made = {path for path, touch in trace.touched.items() if touch.now and None in touch.verbs.values()}
    made = {path for path in made if not trace.is_new(path)}
    for folder in list(filter(os.path.isdir, made)):
        made.update(map(os.path.normpath, glob.glob(f"{glob.escape(folder)}/**", recursive=True)))
    # What appears in a folder of data, or of the site, is more likely to be another's work.
    of_data = {os.path.dirname(path) for path in trace.paths("read") if not trace.is_new(path)}
    for folder, pattern in run.globs | {(folder, "*") for folder in run.listed - {str(run.project.root)}}:
        found = (
            run.recent_matches(folder, pattern) if not folder.startswith(str(run.project.content_dir)) else ()
        )
        made.update(path for path in found if os.path.dirname(path) not in of_data and not trace.is_new(path))
    return made - run.declared
