"""A mark in each exported figure that says what it was drawn from.

Two versions of Chrome draw different bytes, and an editor may have none. With the mark, a build can tell that
a file is current, and was not altered since, without drawing it again.
"""

import re

from measurepress.files import digest
from measurepress.publishing.charts.png import png_chunk

PNG_END_BYTES = 12
MARK = rb"%measurepress \w{20}\n|\0\0\0.tEXtmeasurepress\0\w{20}...."


def sealed(data: bytes, key: str) -> bytes:
    """Takes a PNG or a PDF."""
    seal = digest(key.encode() + data).encode()
    if data.startswith(b"\x89PNG"):
        return data[:-PNG_END_BYTES] + png_chunk(b"tEXt", b"measurepress\0" + seal) + data[-PNG_END_BYTES:]
    objects, pointer, end = data.rpartition(b"startxref")  # nothing that the file points to comes after it
    return objects + b"%measurepress " + seal + b"\n" + pointer + end


def has_seal(data: bytes, key: str) -> bool:
    return sealed(re.sub(MARK, b"", data, flags=re.DOTALL), key) == data
