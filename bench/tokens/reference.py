"""Hugging Face's side of the comparison, and the tokenizers that are compared."""

import io
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import sentencepiece
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

ROOT = Path(__file__).resolve().parents[2]
AWKWARD = ROOT / "shared/token/testdata/tokenizer_text.jsonl"

Description = dict[str, Any]  # a parsed tokenizer.json


def read_texts(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as rows:
        return [json.loads(row)["text"] for row in rows]


def run_ours(files: list[Path], texts: list[str]) -> dict[str, Any]:
    """Return the report of main.go."""
    command = ["go", "run", "./bench/tokens", *map(str, files)]
    report: dict[str, Any] = json.loads(subprocess.check_output(command, cwd=ROOT, input=json.dumps(texts), text=True))
    return report


def download(name: str) -> Description:
    path = Path(hf_hub_download(name, "tokenizer.json"))
    description: Description = json.loads(path.read_text(encoding="utf-8"))
    return description


def load_reference(description: Description) -> Tokenizer:
    """Build the tokenizer without truncation or padding, with special tokens out of reach."""
    text = json.dumps(description | {"truncation": None, "padding": None}, ensure_ascii=False)
    # Unigram holds its special tokens as ordinary pieces too, so they are renamed throughout.
    for token in description["added_tokens"]:
        if token["special"]:
            text = re.sub(re.escape(f'"{token["content"]}"'), f'"unspellable {token["id"]}"', text)
    return Tokenizer.from_str(text)


def added_token(index: int, content: str, *, special: bool, normalized: bool = False) -> Description:
    flags = {"single_word": False, "lstrip": False, "rstrip": False}
    return {"id": index, "content": content, "special": special, "normalized": normalized} | flags


def train_byte_fallback(texts: list[str], size: int) -> Description:
    """Train a Unigram with byte fallback that has no normaliser and does not split at spaces."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        vocab_size=size,
        hard_vocab_limit=False,
        byte_fallback=True,
        character_coverage=0.99,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        split_by_whitespace=False,
        user_defined_symbols=["<|user|>"],
        num_threads=1,
        minloglevel=2,
    )
    trained = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    vocabulary = [[trained.id_to_piece(i), trained.get_score(i)] for i in range(len(trained))]
    first, last = ({"SpecialToken": {"id": name, "type_id": 0}} for name in ("<s>", "</s>"))
    template = [first, {"Sequence": {"id": "A", "type_id": 0}}, last]
    return {
        "version": "1.0",
        "added_tokens": [added_token(i, vocabulary[i][0], special=i < 3) for i in range(4)],
        "normalizer": None,
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never", "split": False},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": template,
            "pair": template,
            "special_tokens": {
                name: {"id": name, "ids": [i], "tokens": [name]} for i, name in ((1, "<s>"), (2, "</s>"))
            },
        },
        "model": {"type": "Unigram", "unk_id": 0, "byte_fallback": True, "vocab": vocabulary},
    }
