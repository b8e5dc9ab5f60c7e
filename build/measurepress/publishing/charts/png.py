"""Plotly draws a heatmap as a PNG within the SVG, and Chrome compresses that for speed, not for size."""

import base64
import zlib

from measurepress.patterns import regex

EMBEDDED = regex(rb"(?<=data:image/png;base64,)[A-Za-z0-9+/=]+")
SIGNATURE_BYTES = 8


def with_smaller_pngs(svg: bytes) -> bytes:
    return EMBEDDED.sub(lambda found: base64.b64encode(_recompressed(base64.b64decode(found[0]))), svg)


def _recompressed(png: bytes) -> bytes:
    chunks: dict[bytes, bytes] = {}  # only the pixels come in several chunks
    start = SIGNATURE_BYTES
    while start < len(png):
        length, kind = int.from_bytes(png[start : start + 4]), png[start + 4 : start + 8]
        chunks[kind] = chunks.get(kind, b"") + png[start + 8 : start + 8 + length]
        start += length + 12
    chunks[b"IDAT"] = zlib.compress(zlib.decompress(chunks[b"IDAT"]), 9)
    return png[:SIGNATURE_BYTES] + b"".join(png_chunk(kind, data) for kind, data in chunks.items())


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
