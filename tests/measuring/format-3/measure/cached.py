from pathlib import Path


def measure():
    memo = Path("kept/memo.txt")
    if not memo.exists():
        memo.write_text("7")
    return {"n": int(memo.read_text())}
