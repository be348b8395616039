"""Files to read, whether they lie on disk or in a zip archive."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from annotator.errors import InputError
from annotator.limits import MAX_LINE_LENGTH

BYTE_ORDER_MARK = "\ufeff"
NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
)

_MAX_BYTES_PER_CHARACTER = 4


class SourceError(InputError):
    """A file cannot be read any further."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(cause)
        self.where = where


class Folder:
    """`files` is keyed by stem and lower-case suffix, so that `a.ANN` belongs with `a.txt`."""

    def __init__(self, parent: "Folder | None") -> None:
        self.parent = parent
        self.files: dict[str, Source] = {}

    def get(self, name: str) -> "Source | None":
        return self.files.get(name)

    def nearest(self, name: str) -> "Source | None":
        """The file of that name here, or else in the closest folder above."""
        folder: Folder | None = self
        while folder is not None:
            if source := folder.get(name):
                return source
            folder = folder.parent
        return None


class Source:
    """`where` is the name that messages show, and `done` roughly how many bytes have been read."""

    __slots__ = ("__weakref__", "done", "folder", "opener", "size", "stem", "suffix", "where")

    def __init__(
        self, folder: Folder, where: str, size: int, opener: Callable[[], IO[bytes]]
    ) -> None:
        self.folder = folder
        self.where = where
        self.size = size
        self.done = 0
        self.opener = opener
        self.stem, self.suffix = split_name(where.rpartition("/")[2])

    def sibling(self, suffix: str) -> "Source | None":
        return self.folder.get(self.stem + suffix)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as file:
                yield file
        except OSError as error:
            raise SourceError(self.where, f"it cannot be read ({error.strerror})") from None
        except ZIP_ERRORS:
            raise SourceError(self.where, "the archive is damaged here; pack it again") from None

    def text(self, limit: int) -> str:
        """The whole text, with its line ends and its byte-order mark as they are."""
        too_long = f"the file is longer than {limit:,} characters, which is the limit"
        if self.size > (limit + 1) * _MAX_BYTES_PER_CHARACTER:
            raise SourceError(self.where, too_long)
        with self.open() as file:
            content = file.read(self.size + 1)
        try:
            text = content.decode()
        except UnicodeDecodeError as error:
            raise SourceError(self._line_of(content, error.start), NOT_UTF8) from None
        if "\0" in text:
            cause = "it holds a NUL character (U+0000); remove it, or save the file as UTF-8"
            raise SourceError(self._line_of(content, content.index(0)), cause)
        if len(text) - text.startswith(BYTE_ORDER_MARK) > limit:
            raise SourceError(self.where, too_long)
        return text

    def all_lines(self, limit: int) -> Iterator[tuple[str, str]]:
        """The place and text of each line that is not blank, for a file small enough to hold."""
        lines = io.StringIO(self.text(limit).removeprefix(BYTE_ORDER_MARK), newline=None)
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield f"{self.where}:{number}", line.removesuffix("\n")

    def lines(self) -> Iterator[tuple[str, str]]:
        """The same for a file of any size, trimmed. Bytes that are not UTF-8 become surrogates."""
        self.done = 0
        with (
            self.open() as file,
            io.TextIOWrapper(file, "utf-8", errors="surrogateescape") as stream,
        ):
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH), ""), 1):
                where = f"{self.where}:{number}"
                if len(line) == MAX_LINE_LENGTH and not line.endswith("\n"):
                    raise SourceError(where, f"a line must be under {MAX_LINE_LENGTH:,} characters")
                self.done += len(line)
                if line := line.removeprefix(BYTE_ORDER_MARK).strip():
                    yield where, line

    def _line_of(self, content: bytes, offset: int) -> str:
        number = content.count(b"\n", 0, offset) + 1
        return f"{self.where}:{number}"


def split_name(name: str) -> tuple[str, str]:
    """A file name's stem, and its suffix in lower case."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix.lower()) if stem else (name, "")
