"""For `export --lesson`: also the published models that are on disk."""

from ...page.host import Host
from ...runs.model import Model
from .open_models import on_disk, open_model


class DiskHost(Host):
    def __init__(self) -> None:
        super().__init__()
        self.published = on_disk()

    def open(self, name: str) -> Model:
        return open_model(name)
