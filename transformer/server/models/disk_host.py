"""For `export --lesson`: also the published models that are on disk."""

from collections.abc import Mapping

from ...page.host import Host
from ...runs.model import Model
from .open_models import on_disk, open_model


class DiskHost(Host):
    def __init__(self, offered: Mapping[str, Model] | None = None) -> None:
        super().__init__(offered)
        self.take_published(on_disk())

    def open(self, name: str) -> Model:
        return self.offered.get(name) or open_model(name)
