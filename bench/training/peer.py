"""Plain fine-tuning with transformers' Trainer, set up for speed.

It groups batches by length, uses fused AdamW, bfloat16 where the device has it, and no dropout.
Lines on standard error mark the start and end of training. The scores go to standard output as JSON.
"""

import argparse
import json
import sys
import tempfile
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.metrics import f1_score


class Classifier(torch.nn.Module):
    """The same network as ours: mean pooling, a tanh layer, and outputs that start at their priors."""

    def __init__(self, args: argparse.Namespace, priors: torch.Tensor) -> None:
        super().__init__()
        self.encoder = transformers.AutoModel.from_pretrained(
            args.encoder,
            num_hidden_layers=args.layers,
            add_pooling_layer=False,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
        )
        if args.freeze:
            self.encoder.embeddings.requires_grad_(False)
            self.encoder.encoder.layer[: args.freeze].requires_grad_(False)
        units = min(max(len(priors), 128), 384)
        output = torch.nn.Linear(units, len(priors))
        output.bias.data = priors.logit()
        self.head = torch.nn.Sequential(
            torch.nn.Linear(self.encoder.config.hidden_size, units), torch.nn.Tanh(), output
        )

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, labels: torch.Tensor) -> dict[str, Any]:
        states, mask = self.encoder(input_ids, attention_mask).last_hidden_state, attention_mask[..., None]
        logits = self.head((states * mask).sum(1) / mask.sum(1))
        return {"loss": torch.nn.functional.binary_cross_entropy_with_logits(logits, labels), "logits": logits}


def macro_f1(logits: np.ndarray, gold: np.ndarray, threshold: float) -> float:
    chosen, occurring = (logits >= threshold) | (logits == logits.max(1, keepdims=True)), gold.any(0)
    return f1_score(gold[:, occurring] > 0, chosen[:, occurring], average="macro", zero_division=0)


def tune(prediction: Any) -> dict[str, float]:
    logits, gold = prediction
    f1, threshold = max((macro_f1(logits, gold, t), t) for t in np.arange(-4, 2.75, 0.5))
    return {"f1": f1, "threshold": threshold}


def main(args: argparse.Namespace) -> None:
    transformers.set_seed(args.seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.encoder)
    splits = [[json.loads(line) for line in path.read_bytes().splitlines()] for path in args.files]
    names = sorted({label for row in splits[0] for label in row["labels"]})

    def encode(row: dict[str, Any]) -> dict[str, Any]:
        ids = tokenizer(unicodedata.normalize("NFKC", row["text"]), truncation=True, max_length=512)["input_ids"]
        return {"input_ids": ids, "labels": [float(name in row["labels"]) for name in names]}

    train, *scored = ([encode(row) for row in split] for split in splits)
    dev, *test = (sorted(split, key=lambda row: len(row["input_ids"])) for split in scored)
    model = Classifier(args, torch.tensor([row["labels"] for row in train]).mean(0))
    learning = [p for p in model.encoder.parameters() if p.requires_grad]
    groups = [{"params": learning, "lr": args.rate}, {"params": list(model.head.parameters()), "lr": 1e-3}]
    cuda = torch.cuda.is_available()
    with tempfile.TemporaryDirectory() as scratch:
        settings = transformers.TrainingArguments(
            scratch,
            num_train_epochs=args.epochs,
            per_device_train_batch_size=16,
            per_device_eval_batch_size=16,
            train_sampling_strategy="group_by_length",
            warmup_steps=0.1,
            bf16=cuda or torch.cpu._is_avx512_bf16_supported(),
            use_cpu=not cuda,
            eval_strategy="epoch",
            save_strategy="no",
            disable_tqdm=True,
            seed=args.seed,
        )
        trainer = transformers.Trainer(
            model.to(settings.device),
            settings,
            data_collator=transformers.DataCollatorWithPadding(tokenizer),
            train_dataset=train,
            eval_dataset=dev,
            compute_metrics=tune,
            optimizers=(torch.optim.AdamW(groups, weight_decay=0, fused=True), None),
        )
        trainer.remove_callback(transformers.PrinterCallback)
        print("Schedule: ready", file=sys.stderr, flush=True)
        trainer.train()
        epochs = [entry for entry in trainer.state.log_history if "eval_f1" in entry]
        print(f"Epoch {args.epochs}: dev F1 {100 * max(e['eval_f1'] for e in epochs):.1f}", file=sys.stderr, flush=True)
        for rows in test:
            logits, gold, _ = trainer.predict(rows)
            print(
                json.dumps({"seed": args.seed, "test_macro_f1": macro_f1(logits, gold, epochs[-1]["eval_threshold"])})
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="train, dev and, if it is to be scored, test")
    parser.add_argument("--encoder", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    parser.add_argument("--layers", type=int, default=9)
    parser.add_argument("--freeze", type=int, default=0)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--seed", type=int, default=1)
    main(parser.parse_args())
