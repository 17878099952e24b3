"""Rewrite shared/token/testdata/golden.json.gz: small tokenizers, and the ids that Hugging Face gives.

Needs the packages in requirements.txt. The texts are model-written.
"""

import base64
import copy
import gzip
import io
import json
import random
import tempfile
from pathlib import Path

import sentencepiece
from reference import AWKWARD, Description, added_token, download, load_reference, read_texts, train_byte_fallback
from sentencepiece import sentencepiece_model_pb2

SENTENCES = [
    "第二工場の冷却水ポンプ（Ａ）が、３月４日１０時２０分に過負荷で停止した。",
    "軸受の摩耗が原因のため、グリスを補給してベアリングを交換した。",
    "流量は 1,000 L/min から 100000 mL/min に下がり、圧力は0.35MPaだった！！！",
    "The pump's seal wasn't replaced; unaffordable downtime followed at the Café Zürich plant.",
    "  Leading, trailing\tand   inner white space \n",
    "ΟΔΟΣ ǅ ẞ Ａ\u0301 ｶﾞ e\u0301\u0323 각 한국어 ภาษาไทย مضخة",
    "<|user|>止まった<|user|> Pump-Unit と PUMP-UNIT ▁x <0x41> ##ing",
    "x" * 100 + " " + "x" * 101,
]


def make_texts() -> list[str]:
    texts = read_texts(AWKWARD) + SENTENCES
    parts = [*"ああ弁ポﾎﾟ𠮷🔥aAé。. ▁\u3000\r\n\u0301\u200d\u200b\x01"]
    parts += ["  ", "00", "ing", "<s>", "<|user|>", "Pump-Unit"]
    rng = random.Random(1)
    return texts + ["".join(rng.choices(parts, k=rng.randint(1, 10))) for _ in range(150)]


def prune(description: Description, texts: list[str]) -> Description:
    """Keep the pieces that these texts use; the other texts then meet unknown characters."""
    reference = load_reference(description)
    used = {i for text in texts for i in reference.encode(text).ids}
    kept = sorted(used | {token["id"] for token in description["added_tokens"]})
    small = copy.deepcopy(description)
    vocabulary = description["model"]["vocab"]
    if isinstance(vocabulary, list):
        small["model"]["vocab"] = [vocabulary[i] for i in kept]
    else:
        small["model"]["vocab"] = {text: kept.index(i) for text, i in vocabulary.items() if i in kept}
    for token in small["added_tokens"]:
        token["id"] = kept.index(token["id"])
    for token in small["post_processor"]["special_tokens"].values():
        token["ids"] = [kept.index(i) for i in token["ids"]]
    return small


def small_character_map() -> Description:
    """Compile rules of each kind: the published map would be most of the file."""
    rules = {chr(0xFEE0 + c): chr(c) for c in range(0x21, 0x7F)}
    rules |= {"ﾎ": "ホ", "ﾟ": "\u309a", "ﾎﾟ": "ポ", "e\u0301": "é", "㈱": "(株)", "\x01": "", "\u200b": " "}
    rules |= dict.fromkeys("\u3000\r\n\t▁", " ")
    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "rules.tsv")
        rows = ("\t".join(" ".join(f"{ord(c):X}" for c in side) for side in rule) for rule in rules.items())
        table.write_text("\n".join(rows))
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(SENTENCES),
            model_writer=model,
            model_type="char",
            normalization_rule_tsv=str(table),
            minloglevel=2,
        )
    compiled = sentencepiece_model_pb2.ModelProto.FromString(model.getvalue()).normalizer_spec.precompiled_charsmap
    return {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(compiled).decode()}


def with_added_word(description: Description) -> Description:
    word = added_token(len(description["model"]["vocab"]), "Pump-Unit", special=False, normalized=True)
    return description | {"added_tokens": [*description["added_tokens"], word]}


def metaspace(scheme: str, *, split: bool) -> Description:
    return {"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split}}


def sequence(*steps: Description) -> Description:
    return {"normalizer": {"type": "Sequence", "normalizers": steps}}


def replace(kind: str, pattern: str, content: str) -> Description:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def make_tokenizers() -> dict[str, Description]:
    seen = [*SENTENCES, *read_texts(AWKWARD)[::2], "ああああ あ 000 00 0 a A é ing。"]
    uncased = prune(download("sentence-transformers/all-MiniLM-L6-v2"), seen)
    cased = prune(download("google-bert/bert-base-multilingual-cased"), seen)
    characters = small_character_map()
    xlmr = prune(download("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"), seen)
    xlmr["normalizer"] = characters
    fallback = train_byte_fallback(SENTENCES[:5] * 3, 450)
    strip = {"type": "Strip", "strip_left": True, "strip_right": True}
    bert_ends = {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]}
    return {
        "uncased": uncased,
        "uncased with an added word": with_added_word(uncased) | {"post_processor": bert_ends},
        "cased": cased,
        "accents kept": cased | {"normalizer": cased["normalizer"] | {"lowercase": True, "strip_accents": False}},
        "xlm-r": xlmr,
        "space runs": xlmr | sequence(characters, replace("Regex", " {2,}", " ")) | metaspace("always", split=True),
        "stripped": xlmr | sequence(strip, {"type": "Lowercase"}) | metaspace("never", split=True),
        "byte fallback": fallback,
        "mark first": fallback | metaspace("first", split=False),
        "mark always": fallback | metaspace("always", split=False),
        "marks by normaliser": fallback
        | sequence({"type": "Prepend", "prepend": "▁"}, replace("String", " ", "▁"))
        | {"pre_tokenizer": None},
    }


def main() -> None:
    texts = make_texts()
    cases = {}
    for name, description in make_tokenizers().items():
        reference = load_reference(description)
        cases[name] = {"tokenizer": description, "ids": [reference.encode(text).ids for text in texts]}
    golden = json.dumps({"texts": texts, "cases": cases}, ensure_ascii=False)
    AWKWARD.with_name("golden.json.gz").write_bytes(gzip.compress(golden.encode(), mtime=0))


if __name__ == "__main__":
    main()
