"""What a model opens on: its example sentences, and a head of each kind that shows something."""

from weakref import WeakKeyDictionary

import torch

from ... import lessons
from ...errors import InputError
from ...runs.model import Model
from ...runs.sites import KINDS, sites
from ..host import Host
from ..pictures.view import Data

_made: WeakKeyDictionary[Model, Data] = WeakKeyDictionary()
_ANY = [["1 2 3", ""]]


def guide(name: str, host: Host) -> Data:
    """The model's entry in examples.toml, completed from its family's and from the model."""
    if (model := host.open(name)) not in _made:
        known = lessons.examples()
        written = known.get(f"{model.family}-family", {})
        if not model.has("output layer"):
            written = written | _for_a_reader(name, host)
        written = written | known.get(host.examples_of(name), {})
        sentences = written.get("sentences") or _from_card(model)
        texts = [sentence["text"] for sentence in sentences.values()]
        _made[model] = {
            "sentences": sentences,
            "opens": {v: name for v, name in written.get("opens", {}).items() if name in sentences},
            "second": written.get("second") or min(texts[1:] or texts, key=len),
            "heads": written.get("heads") or _telling_heads(name, host, texts[0]),
        }
    return _made[model]


def _for_a_reader(name: str, host: Host) -> Data:
    """Its family's examples have gaps to fill or texts to finish, so it gets neutral ones."""
    entry = lessons.examples()["any-embedder" if host.open(name).has("pooled") else "any-reader"]
    reads_chinese = name in host.published and host.published[name].reads_chinese
    sentences = entry["sentences"].items()
    usable = {key: one for key, one in sentences if reads_chinese or not key.endswith("_zh")}
    return entry | {"sentences": usable}


def _from_card(model: Model) -> Data:
    return {
        f"{number or 'first'}": {"text": source, "means": target}
        | dict.fromkeys(lessons.LANGUAGES, f"→ {target}")
        for number, (source, target) in enumerate((model.card.examples or _ANY)[:8])
    }


def _telling_heads(name: str, host: Host, text: str) -> dict[str, list[int]]:
    """Of each kind, the head whose weights say most about which query is asking."""
    model = host.open(name)
    try:
        trace = host.results([host.request(name, text)])[0].trace
    except InputError:
        return {kind: [1, 1] for kind in KINDS}
    found = {}
    for kind in KINDS:
        if layers := sites(model.config, kind):
            weights = torch.stack([trace[site.point("weights")] for site in layers]).nan_to_num()
            entropy = torch.special.entr
            told = entropy(weights.mean(2)).sum(-1) - entropy(weights).sum(-1).mean(-1)
            found[kind] = [n + 1 for n in divmod(int(told.argmax()), model.config.heads)]
    return found
