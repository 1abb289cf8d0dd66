"""Tiny random models that only read, saved as people save their own."""

import json
import string

import torch
from safetensors.torch import save_file
from tokenizers import AddedToken, ByteLevelBPETokenizer

from tests.hub import TEXT, _save

MARKS = ["<s>", "<pad>", "</s>", "<unk>"]
MASK = AddedToken("<mask>", lstrip=True, special=True)
TAGS = dict(enumerate(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]))
_KINDS = {
    "roberta": ("RobertaForMaskedLM", {}),
    "classifier": ("DistilBertForSequenceClassification", {"num_labels": 3}),
    "tagger": ("XLMRobertaForTokenClassification", {"id2label": TAGS}),
    "regression": ("BertForSequenceClassification", {"problem_type": "regression"}),
    "reward": ("LlamaForSequenceClassification", {"num_labels": 1}),
    "answerer": ("BertForQuestionAnswering", {}),
}
NAMES = [*_KINDS, "embedder"]


def tokenizer_for(family):
    import transformers

    words = dict.fromkeys(TEXT.replace(".", "").split())
    if family in ("Bert", "DistilBert"):
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,?'北京", *words]
        pieces += [start + letter for letter in string.ascii_letters for start in ("", "##")]
        numbered = {piece: at for at, piece in enumerate(dict.fromkeys(pieces))}
        return getattr(transformers, f"{family}Tokenizer")(numbered, do_lower_case=False)
    if family == "XLMRoberta":
        pieces = [*string.ascii_letters, *".,?'▁北京", *(f"▁{word}" for word in words)]
        scored = [*((mark, 0.0) for mark in MARKS), *((piece, -3.0) for piece in pieces)]
        return transformers.XLMRobertaTokenizer([*scored, ("<mask>", 0.0)], mask_token=MASK)
    learner = ByteLevelBPETokenizer()
    learner.train_from_iterator([TEXT], 320, 1, False, [*MARKS, "<mask>", "<|endoftext|>"])
    learned = json.loads(learner.to_str())["model"]
    pieces = learned["vocab"], [*map(tuple, learned["merges"])]
    if family == "Roberta":
        return transformers.RobertaTokenizer(*pieces, mask_token=MASK)
    return transformers.GPT2Tokenizer(*pieces)


def make(folder, architecture, dtype=torch.float32, tokenizer=None, **options):
    """`architecture` is a class of `transformers`, and `tokenizer` another family's, if any."""
    import transformers

    kind = getattr(transformers, architecture)
    family = kind.config_class.__name__.removesuffix("Config")
    (pieces := tokenizer_for(tokenizer or family)).save_pretrained(folder)
    sizes = {"hidden_size": 24, "num_hidden_layers": 3, "num_attention_heads": 4}
    sizes |= {"hidden_dim" if family == "DistilBert" else "intermediate_size": 40}
    if family.endswith("Roberta"):
        sizes |= {"max_position_embeddings": 514, "type_vocab_size": 1}
    if family in ("Llama", "Qwen2", "Qwen3"):
        sizes |= {"num_key_value_heads": 2, "head_dim": 6}
    sizes |= {"vocab_size": len(pieces), "bos_token_id": 0, "eos_token_id": 2}
    _save(kind(kind.config_class(**sizes | options)), folder, dtype)
    return folder


def add_modules(folder, pooling, *steps, reading=None, settings=None):
    """As sentence-transformers saves them. A step is a name, or a dense layer's options."""
    kinds = ["Transformer", "Pooling", *(s if isinstance(s, str) else "Dense" for s in steps)]
    modules = [
        {"idx": at, "name": str(at), "path": f"{at}_{kind}" if at else ""}
        | {"type": f"sentence_transformers.models.{kind}"}
        for at, kind in enumerate(kinds)
    ]
    files = {"modules": modules, "1_Pooling/config": {"word_embedding_dimension": 24} | pooling}
    files["sentence_bert_config"] = reading or {"max_seq_length": 128, "do_lower_case": False}
    files["config_sentence_transformers"] = settings or {}
    dense = {f"{at}_Dense": step for at, step in enumerate(steps, 2) if isinstance(step, dict)}
    for name, content in (files | {f"{path}/config": step for path, step in dense.items()}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.json").write_text(json.dumps(content))
    for path, step in dense.items():
        linear = torch.nn.Linear(step["in_features"], step["out_features"], step["bias"])
        save_file(linear.state_dict(prefix="linear."), folder / path / "model.safetensors")
    return folder


def make_readers(root):
    """One of each family and each top, by name, for the sweeps of pages."""
    mean = {"pooling_mode_mean_tokens": True}
    embedder = make(root / "embedder", "BertModel", tokenizer="XLMRoberta")
    made = {name: make(root / name, kind, **options) for name, (kind, options) in _KINDS.items()}
    return made | {"embedder": add_modules(embedder, mean, "Normalize")}
