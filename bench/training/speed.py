"""Times `trainer train` beside transformers' Trainer on the same encoder, rows and epochs.

The time runs from the start of training to the last dev score. Memory is the peak over the whole
command and its child processes. Our model file, which adds the lexicon and quantizing, has a time
and a score of its own.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass
class Case:
    name: str
    rows: int  # the first so many of train, and a quarter as many of dev
    epochs: int
    frozen: int  # of nine layers: what `trainer train` chooses for the whole set


CASES = [Case("reports", 1000, 2, 3), Case("news_tags", 800, 2, 6)]


@dataclass
class Result:
    seconds: float = 0
    megabytes: float = 0
    dev_f1: float = 0
    file_seconds: float = 0
    file_dev_f1: float = 0


def watch_memory(process: psutil.Popen, result: Result) -> None:
    while process.poll() is None:
        with suppress(psutil.Error):
            resident = sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
            result.megabytes = max(result.megabytes, resident / 1e6)
        time.sleep(0.1)


def measure(*command: object) -> Result:
    result, lexicon_started, started, log = Result(), 0.0, 0.0, ""
    process = psutil.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    threading.Thread(target=watch_memory, args=(process, result)).start()
    for line in process.stderr:
        log += line
        if line.startswith("Lexicon:"):
            lexicon_started = time.monotonic()
        elif line.startswith("Schedule:"):
            started = time.monotonic()
        elif epoch := re.search(r"Epoch .* dev F1 ([\d.]+)", line):
            result.seconds, result.dev_f1 = time.monotonic() - started, max(result.dev_f1, float(epoch[1]))
        elif not result.file_seconds and (whole := re.match(r" +\d+ +\d +[\d.]+ +([\d.]+)", line)):
            result.file_seconds, result.file_dev_f1 = time.monotonic() - lexicon_started, float(whole[1])
    if process.wait() or not result.seconds:
        sys.exit(log)
    return result


def first_rows(source: Path, rows: int, folder: Path) -> Path:
    (folder / source.name).write_bytes(b"\n".join(source.read_bytes().splitlines()[:rows]))
    return folder / source.name


def compare(case: Case, data: Path, scratch: Path) -> list[dict[str, object]]:
    train = first_rows(data / case.name / "train.jsonl", case.rows, scratch)
    dev = first_rows(data / case.name / "dev.jsonl", case.rows // 4, scratch)
    alike = ["--encoder", ENCODER, "--layers", 9, "--epochs", case.epochs]
    ours = measure("bin/trainer", "train", train, "--dev", dev, "--out", scratch / "m", *alike, "--freeze", case.frozen)
    rows: list[dict[str, object]] = []
    for name, frozen in ((case.name, 0), (f"{case.name}, peer frozen alike", case.frozen)):
        peer = measure(sys.executable, Path(__file__).with_name("peer.py"), train, dev, *alike, "--freeze", frozen)
        rows.append({"case": name, "file_s": ours.file_seconds, "file_dev_f1": ours.file_dev_f1})
        for side, result in (("ours", ours), ("peer", peer)):
            rows[-1] |= {f"{side}_s": result.seconds, f"{side}_mb": result.megabytes, f"{side}_dev_f1": result.dev_f1}
        print(json.dumps(rows[-1]), flush=True)
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds reports and news_tags")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [row for case in CASES for row in compare(case, args.data, Path(folder))]
    args.out.parent.mkdir(parents=True, exist_ok=True)
    args.out.write_text(json.dumps(results, indent=1))
