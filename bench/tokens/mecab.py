"""Compare our word splits with MeCab's, through transformers' BertJapaneseTokenizer; exit 1 if any differs.

The vocabulary has each character alone and after ##, and nothing else, so ids are equal only where
every word begins in the same place. Needs Go and the packages in requirements.txt.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
import time
import unicodedata
from pathlib import Path
from typing import Any

from reference import AWKWARD, read_texts, run_ours
from transformers import BertJapaneseTokenizer

SETS = ["reports", "news_tags", "chabsa", "work_accidents", "wikipedia"]
# Model-written, for MeCab's rules on unknown words.
SENTENCES = [
    "冷却水ポンプ（Ａ）が停止した（原因は調査中）。「異音あり」、とのこと…！？",
    "令和三年十二月、二〇二一件のうち一万五千件を点検した。〇印は一一〇番。",
    "ｵｲﾙｼｰﾙとメカニカルシールボックスカバーを交換し、ぎゅるぎゅるぅという音が消えた。",
    "  軸受 の\t摩耗\n\nが\r\n原因\x1c　だった \x0b",
    "𠮷田🔧🔧が鱲鱻鱺鱷をΩΣ計とДЖ計で0.35MPa～1,200kPa−5℃まで確認",
    *(char * length + "です" for char in "xヌ1!" for length in (24, 25, 26, 27, 120)),
]


def save_tokenizer(folder: Path, texts: list[str], subwords: str) -> Any:
    seen = sorted({char for text in texts for char in unicodedata.normalize("NFKC", text)} - {"\n", "\r"})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *seen, *(f"##{char}" for char in seen)]
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in pieces), encoding="utf-8")
    tokenizer = BertJapaneseTokenizer(
        str(folder / "vocab.txt"),
        word_tokenizer_type="mecab",
        subword_tokenizer_type=subwords,
        mecab_kwargs={"mecab_dic": "ipadic"},
        split_special_tokens=True,
    )
    tokenizer.save_pretrained(folder)
    return tokenizer


def encode(tokenizer: Any, text: str) -> list[int]:
    return [tokenizer.vocab.get(piece, tokenizer.unk_token_id) for piece in tokenizer.tokenize(text)]


def awkward_texts() -> list[str]:
    """Leave out U+0000, at which MeCab stops reading."""
    rng, letters = random.Random(0), "".join(SENTENCES[:5])
    shuffled = ["".join(rng.choices(letters, k=30)) for _ in range(200)]
    return [text for text in read_texts(AWKWARD) if "\0" not in text] + SENTENCES + shuffled


def compare(name: str, texts: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        tokenizer = save_tokenizer(Path(folder), texts, "wordpiece")
        ours = run_ours([Path(folder, "vocab.txt"), Path(folder, "tokenizer_config.json")], texts)
    different = [text for text, ids in zip(texts, ours["ids"], strict=True) if ids != encode(tokenizer, text)]
    for text in different[:5]:
        print(f"{name} differs on {text[:60]!r}", file=sys.stderr)
    start = time.perf_counter()
    for text in texts:
        tokenizer.word_tokenizer.tokenize(text)
    seconds, megabytes = time.perf_counter() - start, sum(len(text.encode()) for text in texts) / 1e6
    print(
        f"| {name} | {len(texts) - len(different):,} of {len(texts):,} | {megabytes / ours['encode_seconds']:.1f}"
        f" | {megabytes / seconds:.1f} | {ours['bytes'] / 1e3:,.0f} | {ours['load_seconds'] * 1e3:.0f} |",
        flush=True,
    )
    return not different


def write_golden() -> None:
    texts, cases = awkward_texts(), {}
    for subwords in ("wordpiece", "character"):
        with tempfile.TemporaryDirectory() as folder:
            tokenizer = save_tokenizer(Path(folder), texts, subwords)
            cases[subwords] = {
                "tokenizer": json.loads(Path(folder, "tokenizer_config.json").read_bytes()),
                "vocabulary": Path(folder, "vocab.txt").read_text(encoding="utf-8"),
                "ids": [tokenizer(text).input_ids for text in texts],
            }
    golden = json.dumps({"texts": texts, "cases": cases}, ensure_ascii=False)
    AWKWARD.with_name("japanese.json.gz").write_bytes(gzip.compress(golden.encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("data", type=Path, nargs="?", help=f"the folder that holds {', '.join(SETS)}")
    choice.add_argument("--golden", action="store_true", help="rewrite shared/token/testdata/japanese.json.gz")
    args = parser.parse_args()
    if args.golden:
        return write_golden()

    sets = {name: [text for path in (args.data / name).glob("*.jsonl") for text in read_texts(path)] for name in SETS}
    if not all(sets.values()):
        parser.error(f"{args.data} lacks the .jsonl files of one of {', '.join(SETS)}")
    print("| Texts | Split alike | Ours with WordPiece, MB/s | fugashi alone, MB/s | Stored, kB | Load, ms |")
    print("|---|---|---|---|---|---|")
    agreed = [compare(name, texts) for name, texts in sets.items()]
    sys.exit(0 if all(agreed) else 1)


if __name__ == "__main__":
    main()
