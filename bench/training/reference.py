"""The trainer's default recipe in transformers, as an independent check on its accuracy.

usage: reference.py DATA_FOLDER --seed N     (needs torch, transformers and scikit-learn)

Prints the macro F1 on DATA_FOLDER/test.jsonl. The checkpoint and thresholds are chosen on dev.jsonl.
"""

import argparse
import copy
import json
import random
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.metrics import f1_score

LOGITS = np.arange(-4, 2.75, 0.25)


@dataclass
class Row:
    start: torch.Tensor  # (tokens, width): the output of the frozen layers
    target: torch.Tensor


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
    rows = sorted(rows, key=lambda row: len(row.start))
    logits = torch.cat([model(rows[i : i + 16]) for i in range(0, len(rows), 16)])
    return logits.numpy(), torch.stack([row.target for row in rows]).numpy() > 0


def batches(rows: list[Row], size: int) -> list[list[Row]]:
    rows, cut = random.sample(rows, len(rows)), []
    for start in range(0, len(rows), 8 * size):
        pool = sorted(rows[start : start + 8 * size], key=lambda row: len(row.start))
        cut += [pool[i : i + size] for i in range(0, len(pool), size)]
    return random.sample(cut, len(cut))


@torch.no_grad()
def load(args: argparse.Namespace) -> tuple[Classifier, list[list[Row]]]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.encoder)
    encoder = transformers.AutoModel.from_pretrained(
        args.encoder, hidden_dropout_prob=args.dropout, attention_probs_dropout_prob=0
    ).eval()
    learning, encoder.encoder.layer = encoder.encoder.layer[args.freeze :], encoder.encoder.layer[: args.freeze]
    files = [(args.data / f"{name}.jsonl").read_text(encoding="utf-8") for name in ("train", "dev", "test")]
    splits = [[json.loads(line) for line in file.strip().split("\n")] for file in files]
    labels = sorted({label for row in splits[0] for label in row["labels"]})

    def prepare(row: dict[str, Any]) -> Row:
        ids = tokenizer(unicodedata.normalize("NFKC", row["text"]), return_tensors="pt")
        target = torch.tensor([float(label in row["labels"]) for label in labels])
        return Row(encoder(**ids).last_hidden_state[0], target)

    rows = [[prepare(row) for row in split] for split in splits]
    priors = torch.stack([row.target for row in rows[0]]).mean(0)
    return Classifier(learning, encoder.config.hidden_size, priors), rows


def loss(model: Classifier, batch: list[Row], args: argparse.Namespace) -> torch.Tensor:
    targets, mix = torch.stack([row.target for row in batch]), None
    if args.method == "tmix":
        share, partners = random.betavariate(args.alpha, args.alpha), torch.randperm(len(batch))
        mix = (max(share, 1 - share), random.choice([7, 9, 12]) - args.freeze, partners)
        targets = mix[0] * targets + (1 - mix[0]) * targets[partners]
    return torch.nn.functional.binary_cross_entropy_with_logits(model(batch, mix), targets)


def main(args: argparse.Namespace) -> None:
    transformers.set_seed(args.seed)
    model, (train, dev, test) = load(args)
    head = [*model.hidden.parameters(), *model.output.parameters()]
    groups = [{"params": model.layers.parameters(), "lr": args.learning_rate}, {"params": head, "lr": 1e-3}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    steps = args.epochs * len(batches(train, args.batch_size))
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    best: tuple[float, Any, Classifier] = (-1.0, None, model)
    for _ in range(args.epochs):
        model.train()
        for batch in batches(train, args.batch_size):
            loss(model, batch, args).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        f1, thresholds = tune(*predict(model, dev))
        if f1 >= best[0]:
            best = (f1, thresholds, copy.deepcopy(model))
    logits, gold = predict(best[2], test)
    test_f1 = f1_score(gold, decide(logits, best[1]), average="macro")
    print(json.dumps({"seed": args.seed, "dev_macro_f1": best[0], "test_macro_f1": test_f1}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    parser.add_argument("--method", choices=["plain", "tmix"], default="tmix")
    for name, default in {"seed": 1, "epochs": 6, "batch-size": 16, "freeze": 6}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    for name, rate in {"learning-rate": 2e-4, "dropout": 0.1, "alpha": 0.75}.items():
        parser.add_argument(f"--{name}", type=float, default=rate)
    main(parser.parse_args())
