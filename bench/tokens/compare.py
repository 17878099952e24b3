"""Compare our token ids with those of Hugging Face's tokenizers; exit 1 if any text differs.

Needs Go and the packages in requirements.txt.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from reference import AWKWARD, Description, download, load_reference, read_texts, run_ours, train_byte_fallback

ENCODERS = [
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-multilingual-cased",
]
SETS = ["reports", "news_tags", "reuters"]


def every_character() -> list[str]:
    """Put each code point of the planes in use after a letter, where its class changes the ids."""
    points = [*range(0xD800), *range(0xE000, 0x32400), *range(0xE0000, 0xE0200), 0xF0000, 0x10FFFD]
    return [f"a{chr(point)}b" for point in points]


def compare(name: str, description: Description, texts: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokenizer.json")
        path.write_text(json.dumps(description))
        ours = run_ours([path], texts)
    reference = load_reference(description)
    start = time.perf_counter()
    theirs = [reference.encode_batch_fast([text], add_special_tokens=False)[0].ids for text in texts]
    seconds = time.perf_counter() - start

    different = [text for text, a, b in zip(texts, ours["ids"], theirs, strict=True) if a != b]
    for text in different[:5]:
        print(f"{name} differs on {text[:60]!a}", file=sys.stderr)
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    print(
        f"| {name} | {len(texts) - len(different):,} of {len(texts):,}"
        f" | {megabytes / ours['encode_seconds']:.0f} | {megabytes / seconds:.1f}"
        f" | {ours['bytes'] / 1e3:,.0f} | {ours['load_seconds'] * 1e3:.1f} |",
        flush=True,
    )
    return not different


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(SETS)}")
    parser.add_argument("--encoder", action="append", help="compare this one only; may be repeated")
    parser.add_argument("--every-character", action="store_true", help="add a text for each code point")
    args = parser.parse_args()

    texts = read_texts(AWKWARD)
    for name in SETS:
        files = sorted((args.data / name).glob("*.jsonl"))
        if not files:
            parser.error(f"{args.data / name} holds no .jsonl files")
        texts += [text for path in files for text in read_texts(path)]
    if args.every_character:
        texts += every_character()

    descriptions = {name: download(name) for name in args.encoder or ENCODERS}
    if not args.encoder:
        corpus = read_texts(args.data / "reports/unlabeled.jsonl") + read_texts(args.data / "news_tags/dev.jsonl")
        descriptions["Unigram with byte fallback, trained here"] = train_byte_fallback(corpus, 8000)
    print("| Tokenizer | Texts with equal ids | Ours, MB/s | Theirs, MB/s | Stored, kB | Load, ms |")
    print("|---|---|---|---|---|---|")
    agreed = [compare(name, description, texts) for name, description in descriptions.items()]
    sys.exit(0 if all(agreed) else 1)


if __name__ == "__main__":
    main()
