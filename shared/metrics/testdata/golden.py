"""Writes golden.json beside this file: random scores, and what scikit-learn and SciPy make of them."""

import json
from pathlib import Path

import numpy as np
import sklearn
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

# The model knows five labels. No row has the fifth, and it lacks the sixth.
KNOWN = 5
random = np.random.default_rng(1)
gold = random.random((120, 6)) < [0.5, 0.3, 0.1, 0.03, 0, 0.1]
# Sixty-fourths tie often and are exact in float32.
scores = np.clip(np.round(64 * random.normal(0.25 + 0.35 * gold, 0.2)), 0, 64)[:, :KNOWN] / 64
chosen = np.pad(scores >= 0.5, ((0, 0), (0, 1)))


def wilson(part: int, whole: int) -> dict[str, float]:
    interval = binomtest(int(part), int(whole)).proportion_ci(method="wilson")
    return {"Low": interval.low, "High": interval.high}


precision, recall, f1, support = metrics.precision_recall_fscore_support(gold, chosen, zero_division=0)
hits = (gold & chosen).sum(axis=0)
known = gold[:, :KNOWN].ravel()
right, mean_score = calibration_curve(known, scores.ravel(), n_bins=10)
# calibration_curve puts a score on an edge into the lower bin, and leaves out empty bins.
in_bin = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], scores.ravel()))
golden = {
    "ScikitLearn": sklearn.__version__,
    "Gold": [np.flatnonzero(row).tolist() for row in gold],
    "Chosen": [np.flatnonzero(row).tolist() for row in chosen],
    "Scores": scores.tolist(),
    "Precision": precision.tolist(),
    "Recall": recall.tolist(),
    "F1": f1.tolist(),
    "Macro": metrics.f1_score(gold, chosen, average="macro", labels=np.flatnonzero(support), zero_division=0),
    "Micro": metrics.f1_score(gold, chosen, average="micro"),
    "AveragePrecision": [metrics.average_precision_score(gold[:, i], scores[:, i]) for i in range(4)],
    "PooledPrecision": metrics.average_precision_score(known, scores.ravel()),
    "Right": right.tolist(),
    "MeanScore": mean_score.tolist(),
    "ECE": np.average(np.abs(right - mean_score), weights=in_bin[in_bin > 0]),
    "PrecisionIntervals": [wilson(hits[i], chosen[:, i].sum()) for i in range(4)],
    "RecallIntervals": [wilson(hits[i], support[i]) for i in range(4)],
}
Path(__file__).with_name("golden.json").write_text(json.dumps(golden, separators=(",", ":")) + "\n")
