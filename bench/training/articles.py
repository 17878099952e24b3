"""Starts a default run of the second paper's size, and works out the time of an epoch from its first minutes.

The articles are items of news_tags, joined to about 1,000 characters. Each keeps its first item's
tags, which are split into 1,052 labels.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from itertools import cycle
from pathlib import Path

import psutil
from speed import Result, watch_memory

ARTICLES, CHARACTERS, LABELS = 48_000, 1_000, 1_052
WATCHED_SECONDS = 90


def write_articles(source: Path, out: Path) -> None:
    items, draw = [json.loads(line) for line in source.read_bytes().splitlines()], random.Random(1)
    tags = sorted({tag for item in items for tag in item["labels"]})
    labels = {tag: cycle([f"{tag} {n}" for n in range(i, LABELS, len(tags))]) for i, tag in enumerate(tags)}
    with out.open("w", encoding="utf-8") as file:
        for i in range(ARTICLES):
            first = items[i % len(items)]
            text = first["text"]
            while len(text) < CHARACTERS:
                text += "\n" + draw.choice(items)["text"]
            row = {"text": text[:CHARACTERS], "labels": [next(labels[tag]) for tag in first["labels"]]}
            print(json.dumps(row, ensure_ascii=False), file=file)


def seconds(duration: str) -> int:
    return sum(int(n) * {"h": 3600, "m": 60, "s": 1}[unit] for n, unit in re.findall(r"(\d+)([hms])", duration))


def time_run(rows: Path) -> dict[str, float]:
    command = ["bin/trainer", "train", str(rows), "--out", str(rows.with_suffix(".safetensors"))]
    process, started, memory = psutil.Popen(command, stderr=subprocess.PIPE, text=True), time.monotonic(), Result()
    threading.Thread(target=watch_memory, args=(process, memory)).start()
    epochs, prepared, totals = 0, 0.0, []
    for line in process.stderr:
        if schedule := re.match(r"Schedule: (\d+) epochs", line):
            epochs, prepared = int(schedule[1]), time.monotonic() - started
        if bar := re.search(r"Training .*\[(\w+):(\w+)\]", line):
            totals.append(seconds(bar[1]) + seconds(bar[2]))
            if seconds(bar[1]) >= WATCHED_SECONDS:
                process.terminate()
                process.communicate()
                later = totals[len(totals) // 3 :]
                return {"prepare_s": prepared, "epoch_s": sum(later) / len(later) / epochs, "mb": memory.megabytes}
        elif line.strip() and not line.startswith("Frozen"):
            print(line, end="", file=sys.stderr)
    sys.exit("the run ended before it could be timed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds news_tags")
    with tempfile.TemporaryDirectory() as folder:
        articles = Path(folder, "articles.jsonl")
        write_articles(parser.parse_args().data / "news_tags" / "train.jsonl", articles)
        print(json.dumps(time_run(articles)))
