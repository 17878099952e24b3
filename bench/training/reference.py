"""The trainer's default recipe in transformers, as an independent check on its accuracy.

usage: reference.py DATA_FOLDER --seed N     (needs torch, transformers and scikit-learn)

Prints the macro F1 on DATA_FOLDER/test.jsonl. The checkpoint and thresholds are chosen on dev.jsonl.
"""

import argparse
import copy
import itertools
import json
import random
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from scipy.special import expit, logit
from sklearn.metrics import f1_score

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, FROZEN, MIX_LAYERS, ALPHA = 9, 3, [5, 7, 9], 0.75
EPOCHS, BATCH_SIZE, RATE, HEAD_RATE = 6, 16, 2e-4, 1e-3
LOGITS = np.arange(-4, 2.75, 0.25)


@dataclass
class Row:
    start: torch.Tensor  # (tokens, width): the output of the frozen layers
    target: torch.Tensor
    doc: str


class Classifier(torch.nn.Module):
    def __init__(self, layers: Any, width: int, priors: torch.Tensor) -> None:
        super().__init__()
        self.layers = layers
        self.hidden, self.output = torch.nn.Linear(width, 128), torch.nn.Linear(128, len(priors))
        self.hidden.bias.data.zero_()
        self.output.bias.data = priors.logit()

    def forward(self, rows: list[Row], mix: tuple[float, int, torch.Tensor] | None = None) -> torch.Tensor:
        h = torch.nn.utils.rnn.pad_sequence([row.start for row in rows], batch_first=True)
        w = (torch.arange(h.shape[1]) < torch.tensor([[len(row.start)] for row in rows])).float()
        for depth, layer in enumerate(self.layers, 1):
            h = layer(h, attention_mask=w.log()[:, None, None, :])
            if mix and mix[1] == depth:
                own, other = mix[0] * w, (1 - mix[0]) * w[mix[2]]
                w = own + other
                h = (own[..., None] * h + other[..., None] * h[mix[2]]) / w.clamp_min(1e-9)[..., None]
        pooled = (w[..., None] * h).sum(1) / w.sum(1, keepdim=True)
        return self.output(self.hidden(pooled).tanh())


def decide(logits: np.ndarray, thresholds: Any) -> np.ndarray:
    """Every row of the reports has a label, so an empty answer takes the one nearest its threshold."""
    margins = logits - thresholds
    return (margins >= 0) | (margins == margins.max(1, keepdims=True))


def peak(curve: np.ndarray) -> float:
    return LOGITS[np.convolve(np.pad(curve, 2, mode="edge"), [1, 2, 3, 2, 1], "valid").argmax()]


def tune(logits: np.ndarray, gold: np.ndarray) -> tuple[float, np.ndarray]:
    """Returns the macro F1 at the best common threshold, and per-label thresholds shrunk towards it."""
    per_label = np.array([f1_score(gold, decide(logits, t), average=None, zero_division=0) for t in LOGITS])
    micro = np.array([f1_score(gold, decide(logits, t), average="micro") for t in LOGITS])
    common = peak(per_label.mean(1) + micro)
    own, support = np.array([peak(curve) for curve in per_label.T]), gold.sum(0)
    return f1_score(gold, decide(logits, common), average="macro"), common + (own - common) * support / (support + 50)


@torch.no_grad()
def predict(model: Classifier, rows: list[Row]) -> tuple[np.ndarray, np.ndarray]:
    model.eval()
    return torch.cat([model([row]) for row in rows]).numpy(), gold_of(rows)


def gold_of(rows: list[Row]) -> np.ndarray:
    return torch.stack([row.target for row in rows]).numpy() > 0


def reports(rows: list[Row]) -> list[tuple[list[int], np.ndarray]]:
    """Each report's row numbers, with each row's weights over nine evenly spread places."""
    groups = [list(group) for _, group in itertools.groupby(range(len(rows)), lambda i: rows[i].doc)]
    return [(g, (1 - abs(np.linspace(0, 8, len(g))[:, None] - np.arange(9))).clip(0)) for g in groups if len(g) > 1]


def in_place(logits: np.ndarray, rows: list[Row], train: list[Row]) -> np.ndarray:
    numbers, weights = (np.concatenate(part) for part in zip(*reports(train), strict=True))
    gold = gold_of(train)[numbers]
    priors = (gold.sum(0) + 1) / (len(gold) + 2)
    shifts = logit((weights.T @ gold + 5 * priors) / (weights.sum(0)[:, None] + 5)) - logit(priors)
    adjusted = logits.copy()
    for report, places in reports(rows):
        p, odds = expit(logits[report]), np.exp(places @ shifts)
        evidence = np.log((p * odds + 1 - p) / (priors * odds + 1 - priors)).sum()
        adjusted[report] += expit(evidence) * np.log(odds)
    return adjusted


def batches(rows: list[Row]) -> list[list[Row]]:
    rows, cut = random.sample(rows, len(rows)), []
    for start in range(0, len(rows), 8 * BATCH_SIZE):
        pool = sorted(rows[start : start + 8 * BATCH_SIZE], key=lambda row: len(row.start))
        cut += [pool[i : i + BATCH_SIZE] for i in range(0, len(pool), BATCH_SIZE)]
    return random.sample(cut, len(cut))


@torch.no_grad()
def load(folder: Path) -> tuple[Classifier, list[list[Row]]]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    encoder = transformers.AutoModel.from_pretrained(ENCODER, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    layers = encoder.encoder.layer
    learning, encoder.encoder.layer = layers[FROZEN:LAYERS], layers[:FROZEN]
    files = [(folder / f"{name}.jsonl").read_text(encoding="utf-8") for name in ("train", "dev", "test")]
    splits = [[json.loads(line) for line in file.strip().split("\n")] for file in files]
    labels = sorted({label for row in splits[0] for label in row["labels"]})

    def prepare(row: dict[str, Any]) -> Row:
        ids = tokenizer(unicodedata.normalize("NFKC", row["text"]), return_tensors="pt")
        target = torch.tensor([float(label in row["labels"]) for label in labels])
        return Row(encoder(**ids).last_hidden_state[0], target, row["doc"])

    rows = [[prepare(row) for row in split] for split in splits]
    priors = torch.stack([row.target for row in rows[0]]).mean(0)
    return Classifier(learning, encoder.config.hidden_size, priors), rows


def loss(model: Classifier, batch: list[Row]) -> torch.Tensor:
    share, partners = random.betavariate(ALPHA, ALPHA), torch.randperm(len(batch))
    share, y = max(share, 1 - share), torch.stack([row.target for row in batch])
    logits = model(batch, (share, random.choice(MIX_LAYERS) - FROZEN, partners))
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, share * y + (1 - share) * y[partners])


def main(args: argparse.Namespace) -> None:
    transformers.set_seed(args.seed)
    model, (train, dev, test) = load(args.data)
    head = [*model.hidden.parameters(), *model.output.parameters()]
    groups = [{"params": model.layers.parameters(), "lr": RATE}, {"params": head, "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    steps = EPOCHS * len(batches(train))
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    best_f1, best = -1.0, model
    for _ in range(EPOCHS):
        model.train()
        for batch in batches(train):
            loss(model, batch).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        f1, _ = tune(*predict(model, dev))
        if f1 >= best_f1:
            best_f1, best = f1, copy.deepcopy(model)
    logits, gold = predict(best, dev)
    _, thresholds = tune(in_place(logits, dev, train), gold)
    logits, gold = predict(best, test)
    test_f1, alone = (
        f1_score(gold, decide(z, thresholds), average="macro") for z in (in_place(logits, test, train), logits)
    )
    print(json.dumps({"seed": args.seed, "test_macro_f1": test_f1, "each_sentence_alone": alone}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    main(parser.parse_args())
