"""Writes the tiny random encoders in encoders/, each with what transformers and PyTorch compute for it.

usage: python make_encoders.py     (needs torch, transformers and tokenizers)
"""

import json
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

HERE = Path(__file__).parent
CORPUS = [
    json.loads(line)["text"]
    for path in sorted((HERE / "../../weights/corpus").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
TEXTS = [
    "ポンプが停止した。",
    "軸受の摩耗が原因と判明したため、軸受を新品に交換し、試運転で異常がないことを確認した。",
    "異音",
    "Valve 3 leaked.",
]
SHAPE = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 48}
WINDOW = 64
# A step that mixes after layer 2 of 3, on three labels. With unlabelled text, the last two rows are it.
STEP: dict[str, Any] = {
    "lambda": 0.7, "depth": 2, "partners": [1, 2, 0, 3], "labels": [[0], [1, 2], [], [2]],
    "thresholds": [0.5, 0.2, 0.6], "temperature": 0.5, "gamma": 0.8, "weight": 2.0, "hingeWeight": 0.5, "ramp": 0.6,
}  # fmt: skip


def word_piece() -> Tokenizer:
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False, strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    trainer = trainers.WordPieceTrainer(vocab_size=2000, limit_alphabet=2000, special_tokens=specials)
    tokenizer.train_from_iterator(CORPUS, trainer)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer


def unigram() -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    trainer = trainers.UnigramTrainer(vocab_size=2200, special_tokens=specials, unk_token="<unk>", max_piece_length=4)
    tokenizer.train_from_iterator(CORPUS, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return tokenizer


def randomise(model: torch.nn.Module) -> None:
    """The usual initial weights are so small and regular that a wrong forward pass would still agree."""
    for name, parameter in model.named_parameters():
        is_gain = parameter.dim() == 1 and name.endswith("weight")
        spread = 0.5 if "word_embeddings" in name or "tok_embeddings" in name else 0.15
        parameter.data.normal_(1.0 if is_gain else 0.0, spread)


def training_step(encoder: Any, ids: list[list[int]]) -> dict[str, Any]:
    """Each method's loss on padded rows, with the gradient of a weight below the mix."""
    head = torch.nn.Sequential(torch.nn.Linear(32, 5), torch.nn.Tanh(), torch.nn.Linear(5, 3))
    padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in ids], batch_first=True)
    mask = (torch.arange(padded.shape[1]) < torch.tensor([[len(row)] for row in ids])).float()
    states = encoder(padded, attention_mask=mask, output_hidden_states=True).hidden_states
    share, partners = STEP["lambda"], STEP["partners"]

    def logits(h: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
        return head((w[..., None] * h).sum(1) / w.sum(1, keepdim=True))

    own, other, h = share * mask, (1 - share) * mask[partners], states[STEP["depth"]]
    w = own + other
    h = (own[..., None] * h + other[..., None] * h[partners]) / w.clamp_min(1e-9)[..., None]
    for layer in encoder.encoder.layer[STEP["depth"] :]:
        h = layer(h, attention_mask=w.log()[:, None, None, :])
    plain, mixed = logits(states[-1], mask), logits(h, w)
    y = torch.tensor([[float(label in row) for label in range(3)] for row in STEP["labels"]])

    def two_classes(p: torch.Tensor) -> torch.Tensor:
        return torch.stack([p, 1 - p], -1)

    # Sharpening in its textbook form, with each class measured against its threshold.
    centre = two_classes(torch.tensor(STEP["thresholds"]))
    sharp = centre * (two_classes(plain[2:].sigmoid().detach()) / centre) ** (1 / STEP["temperature"])
    guessed = torch.cat([y[:2], sharp[..., 0] / sharp.sum(-1)])
    guessed = share * guessed + (1 - share) * guessed[partners]
    kl = F.kl_div(two_classes(mixed[2:].sigmoid()).log(), two_classes(guessed[2:]), reduction="none").sum(-1).mean()
    hinge = (STEP["gamma"] - two_classes(plain[2:].sigmoid()).square().sum(-1)).relu().mean()
    losses = {
        "plain": F.binary_cross_entropy_with_logits(plain, y),
        "tmix": F.binary_cross_entropy_with_logits(mixed, share * y + (1 - share) * y[partners]),
        "unlabelled": F.binary_cross_entropy_with_logits(mixed[:2], guessed[:2])
        + STEP["ramp"] * (STEP["weight"] * kl + STEP["hingeWeight"] * hinge),
    }
    gain = encoder.encoder.layer[0].output.LayerNorm.weight
    results = {
        name: {"loss": loss.item(), "gradient": torch.autograd.grad(loss, gain, retain_graph=True)[0].tolist()}
        for name, loss in losses.items()
    }
    return {**STEP, "head": [tensor.flatten().tolist() for tensor in head.parameters()], "results": results}


def expected(encoder: Any, ids: list[list[int]]) -> dict[str, Any]:
    states = [encoder(torch.tensor([row])).last_hidden_state[0] for row in ids]
    pooled, first = [h.mean(0).tolist() for h in states], [h[0].tolist() for h in states]
    return {"texts": TEXTS, "ids": ids, "pooled": pooled, "first": first}


def write(name: str, model: Any, tokenizer: Tokenizer, dtype: torch.dtype) -> None:
    folder = HERE / "encoders" / name
    randomise(model)
    model.to(dtype).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    encoder = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager").eval()
    ids = [tokenizer.encode(text).ids for text in TEXTS]
    golden = expected(encoder, ids)
    if name == "bert":
        golden["step"] = training_step(encoder, ids)
    (folder / "golden.json").write_text(json.dumps(golden, ensure_ascii=False) + "\n", encoding="utf-8")


def main() -> None:
    """Between them the three cover each float type, and checkpoints with and without a task head."""
    torch.manual_seed(0)
    pieces = word_piece()
    bert = transformers.BertConfig(vocab_size=pieces.get_vocab_size(), max_position_embeddings=WINDOW, **SHAPE)
    write("bert", transformers.BertModel(bert), pieces, torch.float32)

    pieces = unigram()
    shape = {"vocab_size": pieces.get_vocab_size(), "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, **SHAPE}
    xlm = transformers.XLMRobertaConfig(max_position_embeddings=WINDOW + 2, type_vocab_size=1, **shape)
    write("xlm-roberta", transformers.XLMRobertaForMaskedLM(xlm), pieces, torch.float16)

    modern = transformers.ModernBertConfig(
        max_position_embeddings=WINDOW, local_attention=8, global_attn_every_n_layers=2,
        cls_token_id=0, sep_token_id=2, **shape,
    )  # fmt: skip
    write("modernbert", transformers.ModernBertForMaskedLM(modern), pieces, torch.bfloat16)


if __name__ == "__main__":
    main()
