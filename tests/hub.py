"""Tiny random BERT and GPT-2 models, and a stand-in for the hub that serves them on loopback."""

import hashlib
import string
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import torch
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer

BERT, GPT2 = "google-bert/bert-base-uncased", "distilbert/distilgpt2"
TEXT = "She borrowed a book from the library. She went to the library to borrow the cat's milk."


def _save(model, folder):
    """No weight, not even a norm's, keeps a special value that would hide a wrong mapping."""
    torch.manual_seed(0)
    for name, weights in model.named_parameters():
        is_gain = weights.dim() == 1 and name.endswith("weight")
        torch.nn.init.normal_(weights, mean=float(is_gain), std=0.2)
    model.save_pretrained(folder)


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


@contextmanager
def serving(root):
    """Yields its address, and the list of files that have been fetched from it."""
    fetched = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            repository, _, name = self.path.strip("/").partition("/resolve/")
            file = root / repository / name.partition("/")[2]
            content = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if content else 404)
            if not content:
                known = (root / repository).is_dir()
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.send_header("X-Repo-Commit", "1" * 40)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            fetched.append(self.path)
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", fetched
        server.shutdown()


def environment(address, cache):
    return {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "0"}
