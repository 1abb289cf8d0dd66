"""`snapshot_download`, as a program that can be killed. It reports in lines of JSON."""

import errno
import io
import json
import os
import sys
from threading import Thread
from typing import Any

from huggingface_hub import constants, get_session, model_info, snapshot_download
from huggingface_hub.errors import GatedRepoError
from tqdm.auto import tqdm

_OF_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.EFBIG, errno.ENOTDIR)


def _report(**fields: Any) -> None:
    os.write(1, f"{json.dumps(fields)}\n".encode())  # one write, so that threads do not mix lines


class _Reporting(tqdm):  # type: ignore[type-arg]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.update(file=io.StringIO(), disable=False)
        super().__init__(*arguments, **options)

    def update(self, n: float | None = 1) -> None:
        self.n += n or 0
        if self.unit == "B":
            _report(fetched=self.n, total=self.total)


def _report_limit(response: Any) -> None:
    """The library waits out a 429 and asks again, which would look like silence."""
    _report(limited=response.status_code == 429)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def main(repository: str, files: list[str], again: bool) -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    constants.DOWNLOAD_CHUNK_SIZE = 2**16  # at the default 10 MB, a slow line looks like a dead one
    _report(fetched=0, total=0)
    get_session().event_hooks["response"].append(_report_limit)
    exists = False
    try:
        # Asked first, since `snapshot_download` answers a failure with whatever is in the cache.
        exists = bool(model_info(repository))
        folder = snapshot_download(
            repository, allow_patterns=files, force_download=again, tqdm_class=_Reporting
        )
    except Exception as error:  # of the hub, of its HTTP client or of the disk
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        cause = error.__cause__ or error
        _report(
            cause=" ".join(str(cause).split())[:240],
            status=getattr(response, "status_code", 0),
            exists=exists or isinstance(error, GatedRepoError),
            sent_token=response is not None and "authorization" in response.request.headers,
            of_disk=getattr(cause, "errno", None) in _OF_DISK,
        )
    else:
        _report(folder=folder)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
