"""Files that a browser sends, written to its workspace as they arrive, up to a limit."""

import re
import shutil
import uuid
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from ...errors import InputError
from ...families import model_file
from ...messages import languages
from ...system.output_files import is_full
from ..storage.data_folder import DiskError, writing_files
from .saved_models import SavedModel, keep, models_of
from .tables import WORK
from .workspace import ARRIVING, UserWorkspace, read_workspace
from .workspaces import Workspaces

_LARGEST = {"encoder_layers": 12, "decoder_layers": 12, "heads": 32, "d_ff": 4096}


async def receive(
    request: Request,
    workspaces: Workspaces,
    workspace: UserWorkspace,
    names: list[str],
    sizes: list[int],
    megabytes: int,
) -> list[Path]:
    """The body holds one or two files end to end, of these names and sizes."""
    files = await run_in_threadpool(_places_for, workspaces, workspace, names, sizes, megabytes)
    chunks, pending = request.stream(), b""
    for file, size in zip(files, sizes, strict=True):
        with writing_files(), file.open("wb") as out:
            while size:
                if not (pending := pending or await anext(chunks, b"")):
                    raise InputError.of("uploads.cut_short")
                written = out.write(pending[:size])
                size, pending = size - written, pending[written:]
    return _arrived(files)


def copy(workspaces: Workspaces, workspace: UserWorkspace, files: list[Path]) -> list[Path]:
    """Files named on this machine are copied, so that editing one cannot change a run."""
    names, sizes = [file.name for file in files], [file.stat().st_size for file in files]
    copies = _places_for(workspaces, workspace, names, sizes, workspaces.limits.corpus_megabytes)
    for file, copied in zip(files, copies, strict=True):
        try:
            shutil.copyfile(file, copied)
        except OSError as error:
            if is_full(error):
                raise DiskError.of("data.full") from None
            raise InputError.of(
                "uploads.not_copied", name=file.name, cause=error.strerror
            ) from None
    return _arrived(copies)


def _arrived(files: list[Path]) -> list[Path]:
    """Only a whole upload is named as one, so that a crash leaves no half of it to be found."""
    with writing_files():
        folder = files[0].parent.rename(files[0].parent.with_name(f"upload-{uuid.uuid4().hex}"))
    return [folder / file.name for file in files]


def _places_for(
    workspaces: Workspaces,
    workspace: UserWorkspace,
    names: list[str],
    sizes: list[int],
    megabytes: int,
) -> list[Path]:
    """Where to write files of these names and sizes, if they are within the limits."""
    if not 1 <= len(names) == len(sizes) <= 2:
        raise InputError.of("uploads.count")
    if sum(sizes) > megabytes * 1e6:
        raise InputError.of("uploads.too_large", size=sum(sizes) / 1e6, megabytes=megabytes)
    workspaces.check_disk(sum(sizes))
    with writing_files():
        shutil.rmtree(folder := workspace.folder / ARRIVING, ignore_errors=True)
        folder.mkdir(parents=True)
    files = [folder / _safe_name(name) for name in names]
    if len(set(files)) < len(files):
        files[1] = files[1].with_name(f"2-{files[1].name}")
    return files


def _safe_name(name: str) -> str:
    """Messages name the file, so it keeps as much of its name as any system can hold."""
    name = re.sub(r"[^\w .()+-]", "_", name)[-60:].strip(" .")
    return f"_{name}" if re.match(r"(?i)$|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name) else name


def keep_model(workspaces: Workspaces, workspace: UserWorkspace, file: Path) -> SavedModel:
    config = model_file.load(file).config
    for size, most in _LARGEST.items():
        if getattr(config, size) > most:
            raise InputError.of(
                "uploads.model_too_large",
                file=file.name,
                setting=size,
                value=getattr(config, size),
                most=most,
            )
    with WORK.writing() as db:
        read_workspace(db, workspace.owner).check_model_limit(workspaces.limits)
        keep(db, workspace.owner, dict.fromkeys(languages(), file.stem), file)
        return [*models_of(db, workspace.owner).values()][-1]
