"""Writes encoders/bert-japanese in the layout of Tohoku BERT's first release, and torchfile's samples.

usage: python make_japanese.py     (needs torch, transformers, fugashi and ipadic)
"""

import json
from collections import Counter, OrderedDict

import torch
import transformers
from make_encoders import CORPUS, HERE, SHAPE, TEXTS, WINDOW, expected, randomise
from safetensors.torch import save_file
from transformers.models.bert_japanese.tokenization_bert_japanese import MecabTokenizer

FOLDER = HERE / "encoders/bert-japanese"
SAMPLES = HERE / "../pretrained/torchfile/testdata"
# That release names neither its class nor its dictionary here.
SETTINGS = {"do_lower_case": False, "word_tokenizer_type": "mecab", "subword_tokenizer_type": "wordpiece"}


def vocabulary() -> list[str]:
    mecab = MecabTokenizer(mecab_dic="ipadic")
    words = Counter(word for text in CORPUS for word in mecab.tokenize(text))
    characters = [char for char, _ in Counter("".join(words.elements())).most_common(400)]
    pieces = [*(word for word, _ in words.most_common(600)), *characters, *(f"##{char}" for char in characters)]
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(pieces), "##について", "привет"]


def write_encoder() -> None:
    pieces = vocabulary()
    config = transformers.BertConfig(
        vocab_size=len(pieces), max_position_embeddings=WINDOW, tokenizer_class="BertJapaneseTokenizer", **SHAPE
    )
    config.save_pretrained(FOLDER)
    (FOLDER / "vocab.txt").write_text("".join(f"{piece}\n" for piece in pieces), encoding="utf-8")
    (FOLDER / "tokenizer_config.json").write_text(json.dumps(SETTINGS) + "\n")

    # As converted from TensorFlow: dense weights are transposed views, and norms have their old names.
    model = transformers.BertForPreTraining(config)
    randomise(model)
    state = model.state_dict()
    for name in list(state):
        tensor = state.pop(name)
        if tensor.dim() == 2 and ".encoder." in name:
            tensor = tensor.T.contiguous().T
        state[name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")] = tensor
    torch.save(state, FOLDER / "pytorch_model.bin", _use_new_zipfile_serialization=False)

    tokenizer = transformers.AutoTokenizer.from_pretrained(FOLDER, mecab_kwargs={"mecab_dic": "ipadic"})
    golden = expected(model.bert.eval(), [tokenizer(text).input_ids for text in TEXTS])
    (FOLDER / "golden.json").write_text(json.dumps(golden, ensure_ascii=False) + "\n", encoding="utf-8")


def write_samples() -> None:
    """The same tensors in both formats, and as safetensors to compare with."""
    cube = torch.randn(2, 3, 4)
    state = OrderedDict(
        cube=cube, tied=cube, turned=cube.permute(2, 0, 1), part=cube[1, 1:, ::2], tail=cube[1],
        half=torch.randn(3, 2).half().T, brain=torch.randn(5).bfloat16(), positions=torch.arange(4).expand(2, -1),
        parameter=torch.nn.Parameter(torch.randn(300)), empty=torch.zeros(0, 3),
    )  # fmt: skip
    SAMPLES.mkdir(exist_ok=True)
    save_file({name: t.detach().contiguous().clone() for name, t in state.items()}, SAMPLES / "expected.safetensors")
    torch.save(state, SAMPLES / "zip.bin")
    torch.save(state, SAMPLES / "legacy.bin", _use_new_zipfile_serialization=False)


if __name__ == "__main__":
    torch.manual_seed(0)
    write_encoder()
    write_samples()
