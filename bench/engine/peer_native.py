"""Times onnxruntime for the engine benchmark.

usage: peer_native.py MODEL.onnx THREADS

It answers each line of standard input, a Turn as contenders.js describes it, with a line of JSON.
"""

import json
import sys
import time
from typing import Any

import numpy as np
import onnxruntime


def padded(batch: list[list[int]]) -> dict[str, Any]:
    ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
    mask = np.zeros_like(ids)
    for row, unit in enumerate(batch):
        ids[row, : len(unit)] = unit
        mask[row, : len(unit)] = 1
    return {"input_ids": ids, "attention_mask": mask}


def main(path: str, threads: int) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options)
    for line in sys.stdin:
        turn = json.loads(line)
        feeds = [padded([turn["ids"][unit] for unit in batch]) for batch in turn["batches"]]
        times = []
        for _ in range(turn["calls"]):
            start = time.perf_counter()
            scores = [session.run(None, feed)[0] for feed in feeds]
            times.append((time.perf_counter() - start) * 1000)
        answer = {"runs": onnxruntime.__version__, "ms": times, "scores": np.concatenate(scores).tolist()}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
