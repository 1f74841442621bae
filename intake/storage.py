import os
import tempfile
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """Local files that behave like S3's: once saved they survive a power cut, and none is seen half-written."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_overwrite=True, **options)

    def _save(self, name: str, content: File[bytes]) -> str:
        path = Path(self.path(name))
        changed_folders = [path.parent, *(each.parent for each in path.parents if not each.exists())]
        for folder in reversed(changed_folders):
            folder.mkdir(mode=0o700, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
        try:
            with open(handle, "wb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(handle)
            os.replace(partial, path)
        except OSError:
            os.unlink(partial)  # Or each attempt would fill a full disk further.
            raise
        for folder in changed_folders:
            handle = os.open(folder, os.O_RDONLY)
            os.fsync(handle)
            os.close(handle)
        return name
