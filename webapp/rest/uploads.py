"""Receiving files. A brat folder has thousands, so none is kept open or in memory."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from rest_framework.request import Request

from annotator.errors import InputError
from webapp import home

MAX_UPLOAD_SIZE = 2 * 2**30


class SpooledFile(UploadedFile):  # type: ignore[type-arg]
    """A closed file at `path`, which is deleted with the request unless it is moved."""

    def __init__(self, path: Path, name: str | None, size: int) -> None:
        super().__init__(name=name, size=size)
        self.path = path

    def close(self) -> None:
        pass


def uploaded(request: Request, field: str) -> list[SpooledFile]:
    return [file for file in request.FILES.getlist(field) if isinstance(file, SpooledFile)]


class SpoolingHandler(FileUploadHandler):
    def handle_raw_input(
        self,
        input_data: Any,
        META: Any,  # noqa: N803
        content_length: int,
        boundary: str,
        encoding: str | None = None,
    ) -> None:
        if content_length > MAX_UPLOAD_SIZE:
            raise InputError(
                f"An upload may hold {MAX_UPLOAD_SIZE // 2**30} GiB at most. "
                "Send it in parts, or use `twinmark import` on the server."
            )
        self.folder = TemporaryDirectory(dir=home.folder("uploads"))
        self.count = 0

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.count += 1
        self.path = Path(self.folder.name, str(self.count))
        self.path.touch()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        with self.path.open("ab") as file:
            file.write(raw_data)

    def file_complete(self, file_size: int) -> SpooledFile:
        return SpooledFile(self.path, self.file_name, file_size)
