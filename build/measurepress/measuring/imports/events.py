"""The scalars in TensorBoard's event files.

Its own reader checks each record in pure Python unless TensorFlow is installed, which is far too slow for
long runs. So the records are cut apart here, and its classes read what is in them.
"""

import mmap
import struct
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy
import pandas
from google_crc32c import value as crc32c
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.util.tensor_util import make_ndarray

from measurepress.measuring.imports.cells import NOT_A_NUMBER, Unreadable
from measurepress.measuring.imports.restarts import abandoned, remark

# A record is its length, the checksum of that, the event, and the checksum of that.
HEAD, TAIL = struct.Struct("<QI"), struct.Struct("<I")
SINGLE, NUMBERS = 1, (1, 2, 3, 9, 19)  # TensorFlow's numbers for float32, and for all types of scalars


class Scalars:
    """Those of one folder, in the order in which they were logged."""

    def __init__(self) -> None:
        self.steps, self.values, self.tags = array("q"), array("d"), array("i")
        self.numbers: dict[str, int] = {}  # of the tags
        self.doubles: set[str] = set()  # the tags that need double precision
        self.purges: list[tuple[int, int]] = []  # how many scalars came before each, and its step

    def curves(self, say: Callable[[str], None]) -> dict[str, Any]:
        """Each tag's latest value at each step."""
        fields = {"tag": self.tags, "step": self.steps, "value": self.values}
        log = pandas.DataFrame({name: numpy.array(each) for name, each in fields.items()}).fillna(
            NOT_A_NUMBER
        )
        for count, step in self.purges:
            log = log[(log.index >= count) | (log.step < step)]
        repeats = log[log.duplicated(["tag", "step"], keep=False)].drop_duplicates()
        if repeated := repeats.step[repeats.duplicated(["tag", "step"])].nunique():
            dropped = abandoned(log.step.to_numpy(), log.tag.to_numpy())
            say(remark(repeated, log.step[dropped], log.step[~dropped]))
            log = log[~dropped]
        latest = log.drop_duplicates(["tag", "step"], keep="last") if len(repeats) else log
        names = list(self.numbers)
        return {
            names[tag]: values.astype("float64" if names[tag] in self.doubles else "float32")
            for tag, values in latest.set_index("step").groupby("tag").value
        }


def count_events(file: Path) -> int:
    """An estimate, from the records that the file begins with."""
    with file.open("rb") as stream:
        start, at, count = stream.read(200_000), 0, 0
    while at + HEAD.size <= len(start):
        at, count = at + HEAD.size + HEAD.unpack_from(start, at)[0] + TAIL.size, count + 1
    return count * file.stat().st_size // max(at, 1)


def read_events(top: Path, files: list[Path], say: Callable[[str], None]) -> Any:
    """Where several folders hold scalars, as with Keras, their names go before the tags."""
    folders: dict[Path, Scalars] = {}
    for file in files:
        _read_file(file, folders.setdefault(file.parent, Scalars()), say)
    logged = {folder: scalars for folder, scalars in folders.items() if scalars.steps}
    columns = {}
    for folder, scalars in logged.items():
        within = folder.relative_to(top).parts if len(logged) > 1 else ()
        for tag, curve in scalars.curves(say).items():
            columns["/".join([*within, "step (logged)" if tag == "step" else tag])] = curve
    if len(logged) > 1:
        say(f"its events are in {len(logged)} folders, so it has columns such as '{list(columns)[-1]}'")
    if not columns:
        return pandas.DataFrame()
    return pandas.concat(columns, axis=1, sort=True).rename_axis("step").reset_index()


def _read_file(file: Path, scalars: Scalars, say: Callable[[str], None]) -> None:
    parse, numbers = Event.FromString, scalars.numbers
    for record in _records(file, say):
        event = parse(record)
        values = event.summary.value
        for value in values:
            if not (number := value.simple_value) and not value.HasField("simple_value"):
                if (tensor := value.tensor).dtype not in NUMBERS or tensor.tensor_shape.dim:
                    continue
                number = _scalar(tensor)
                if tensor.dtype != SINGLE:
                    scalars.doubles.add(value.tag)
            scalars.tags.append(numbers.setdefault(value.tag, len(numbers)))
            scalars.steps.append(event.step)
            scalars.values.append(number)
        if not values and event.session_log.status == SessionLog.START:  # as `purge_step` writes it
            scalars.purges.append((len(scalars.steps), event.step))


def _scalar(tensor: Any) -> float:
    """The usual kind is read directly, which is far quicker."""
    if tensor.dtype == SINGLE and len(content := tensor.tensor_content) == 4:
        return struct.unpack("<f", content)[0]
    return tensor.float_val[0] if tensor.float_val else make_ndarray(tensor).item()


def _records(file: Path, say: Callable[[str], None]) -> Iterator[bytes]:
    if not file.stat().st_size:
        return
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at, size = 0, len(data)
        while at + HEAD.size <= size:
            length, head_checksum = HEAD.unpack_from(data, at)
            end = at + HEAD.size + length
            if end + TAIL.size > size:
                if checksum(data[at : at + 8]) == head_checksum:
                    break
            elif checksum(record := data[at + HEAD.size : end]) == TAIL.unpack_from(data, end)[0]:
                yield record
                at = end + TAIL.size
                continue
            if data[end if end < size else at :].strip(b"\0"):  # A crash can leave zeros at the end.
                raise Unreadable(f"{file.name} is damaged at byte {at:,}; copy it again, or remove it")
            break
        if at < size:
            say("its last record is unfinished, so it is left out")


def checksum(data: bytes) -> int:
    crc: int = crc32c(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF
