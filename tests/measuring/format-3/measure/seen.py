import glob
import os
from pathlib import Path

import helper


def measure():
    texts = [Path(name).read_text() for name in sorted(glob.glob("data/*"))]
    return {"n": helper.N + len(texts) + int(os.environ.get("EXTRA", "0"))}
