"""A tiny random model of each family, and a stand-in for the hub that serves them on loopback."""

import hashlib
import json
import string
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import torch
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer

BERT, GPT2 = "google-bert/bert-base-uncased", "distilbert/distilgpt2"
LLAMA, INSTRUCT = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"
QWEN2, QWEN3, T5 = "Qwen/Qwen2.5-0.5B", "Qwen/Qwen3-0.6B", "google-t5/t5-small"
VIT = "google/vit-base-patch16-224"
CHAT = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}{{ eos_token }}\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
COMMIT = "1" * 40
TEXT = "She borrowed a book from the library. She went to the library to borrow the cat's milk."


def _save(model, folder, dtype=torch.float32, **how):
    """No weight, not even a norm's, keeps a special value that would hide a wrong mapping."""
    torch.manual_seed(0)
    for name, weights in model.named_parameters():
        is_gain = weights.dim() == 1 and name.endswith("weight")
        torch.nn.init.normal_(weights, mean=float(is_gain), std=0.2)
    model.to(dtype).save_pretrained(folder, **how)


def make_models(root):
    import transformers

    bert, gpt2 = root / BERT, root / GPT2
    marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,?'北京"]
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    words = dict.fromkeys([*marks, *letters, *TEXT.lower().replace(".", "").split()])
    sizes = {"hidden_size": 24, "num_hidden_layers": 12, "num_attention_heads": 12}
    config = transformers.BertConfig(vocab_size=len(words), intermediate_size=40, **sizes)
    _save(transformers.BertForMaskedLM(config), bert)
    numbered = {word: number for number, word in enumerate(words)}
    BertWordPieceTokenizer(numbered).save(str(bert / "tokenizer.json"))

    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator([TEXT], 320, 1, False, ["<|endoftext|>"])
    sizes = {"n_embd": 16, "n_layer": 3, "n_head": 4, "bos_token_id": 0, "eos_token_id": 0}
    config = transformers.GPT2Config(vocab_size=pieces.get_vocab_size(), **sizes)
    _save(transformers.GPT2LMHeadModel(config), gpt2)
    pieces.save_model(str(gpt2))

    make_decoder(root / LLAMA, "Llama", torch.bfloat16, tie_word_embeddings=True)
    make_decoder(root / INSTRUCT, "Llama", template=CHAT)
    make_decoder(root / QWEN2, "Qwen2", num_key_value_heads=1)
    make_decoder(root / QWEN3, "Qwen3", head_dim=10)
    make_t5(root / T5)
    make_vit(root / VIT)


def make_decoder(folder, family, dtype=torch.float32, template=None, shard="1GB", **options):
    """Six query heads that share two heads of keys and values."""
    import transformers

    pieces, marks = ByteLevelBPETokenizer(), ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    pieces.train_from_iterator([TEXT, "user\nassistant\nsystem"], 340, 1, False, marks)
    sizes = {"hidden_size": 24, "intermediate_size": 40, "num_hidden_layers": 3}
    sizes |= {"num_attention_heads": 6, "num_key_value_heads": 2}
    sizes |= {"vocab_size": pieces.get_vocab_size(), "eos_token_id": 2 if template else 0}
    config = getattr(transformers, f"{family}Config")(**sizes | options)
    _save(
        getattr(transformers, f"{family}ForCausalLM")(config), folder, dtype, max_shard_size=shard
    )
    pieces.save(str(folder / "tokenizer.json"))
    said = {"eos_token": marks[config.eos_token_id], "tokenizer_class": "GPT2Tokenizer"}
    said |= {"chat_template": template} if template else {}
    (folder / "tokenizer_config.json").write_text(json.dumps(said))


def make_t5(folder, **options):
    """So few buckets that a short sentence reaches the shared ones."""
    import transformers

    words = f"{TEXT} translate English to German".replace(".", "").split()
    pieces = [*string.ascii_letters, *".,:?'▁", *(f"▁{word}" for word in dict.fromkeys(words))]
    scored = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *((piece, -3.0) for piece in pieces)]
    transformers.T5Tokenizer(scored, extra_ids=0).save_pretrained(folder)
    sizes = {"d_model": 16, "d_kv": 6, "d_ff": 24, "num_layers": 2, "num_heads": 4}
    sizes |= {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 12}
    config = transformers.T5Config(
        vocab_size=len(scored), decoder_start_token_id=0, **sizes | options
    )
    _save(transformers.T5ForConditionalGeneration(config), folder)


def make_vit(folder, kind="ViTForImageClassification", prepared=None, **options):
    """Four rows of five patches, so that nothing passes with its sides mixed up."""
    import transformers

    sizes = {"hidden_size": 24, "intermediate_size": 40, "num_hidden_layers": 3}
    sizes |= {"num_attention_heads": 4, "image_size": [32, 40], "patch_size": 8}
    labels = {"id2label": dict(enumerate(["ant", "bee, honey bee", "cat", "dog", "eel"]))}
    _save(getattr(transformers, kind)(transformers.ViTConfig(**sizes | labels | options)), folder)
    prepared = {"size": {"height": 32, "width": 40}} | (prepared or {})
    transformers.ViTImageProcessorPil(**prepared).save_pretrained(folder)


@contextmanager
def serving(root, faults=None):
    """Yields its address, and the list of files that have been fetched from it.

    As some mirrors do, it answers what it lacks with a plain 404. `faults` maps a part of a path
    to a status, to "silence", or to "half" for silence in mid-file. It may be changed at any time.
    """
    fetched, closed, faults = [], Event(), {} if faults is None else faults

    def content_of(path):
        if not path.startswith("api/models/"):
            repository, _, name = path.partition("/resolve/")
            file = root / repository / name.partition("/")[2]
            return file.read_bytes() if file.is_file() else b""
        repository = "/".join(path.split("/")[2:4])
        if not (root / repository).is_dir():
            return b""
        files = [
            {"type": "file", "path": file.relative_to(root / repository).as_posix()}
            | {"size": file.stat().st_size, "oid": "2" * 40}
            for file in filter(Path.is_file, (root / repository).rglob("*"))
        ]
        return json.dumps(files if "/tree/" in path else {"id": repository, "sha": COMMIT}).encode()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.fault = next((how for part, how in faults.items() if part in self.path), None)
            if self.fault == "silence":
                closed.wait()
                return b""
            content = content_of(self.path.partition("?")[0].strip("/"))
            status = self.fault if isinstance(self.fault, int) else 200 if content else 404
            self.send_response(status)
            if status == 200:
                self.send_header("X-Repo-Commit", COMMIT)
                self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            fetched.append(self.path)
            content = self.do_HEAD()
            if self.fault == "half":
                self.wfile.write(content[: len(content) // 2])
                closed.wait()
            elif content:
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", fetched
        finally:
            closed.set()
            server.shutdown()


def environment(address, cache):
    return {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "0"}
