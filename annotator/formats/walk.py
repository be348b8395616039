"""From the paths that somebody named to the files in them, in a stable order."""

import os
import re
import stat
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from annotator.formats.report import Report
from annotator.formats.sources import ZIP_ERRORS, Folder, Source, SourceError, split_name
from annotator.limits import FREE_UNPACKED_BYTES, MAX_PACKING_RATIO, MAX_UNPACKED_BYTES

_DIGITS = re.compile(r"[0-9]+")
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")
_ENCRYPTED = 0x1
_MAX_MEMBER_NAME_LENGTH = 1_000


class Walk(ExitStack):
    """Its sources can be read until it is closed."""

    def __init__(self, report: Report, root: Path | None) -> None:
        super().__init__()
        self._report = report
        self._root = root and _absolute(root)
        self._folders: dict[Path, _DiskFolder] = {}
        self._entered: set[Path] = set()

    def sources(self, paths: Sequence[Path]) -> dict[Source, bool]:
        """Each file once, and whether it was named itself and not found in a folder or archive."""
        found: dict[Source, bool] = {}
        for path in paths:
            try:
                if path.is_dir():
                    found |= dict.fromkeys(self._tree(path), False)
                elif source := self._named(path):
                    found |= {file: file is source for file in self._unpacked(source)}
            except OSError as error:
                self._report.error(self.shown(path), f"it cannot be read ({error.strerror})")
        return found

    def shown(self, path: Path) -> str:
        if self._root is None:
            return path.as_posix()
        path = _absolute(path)
        return path.relative_to(self._root).as_posix() if self._is_inside(path) else path.name

    def _is_inside(self, path: Path) -> bool:
        return self._root is None or path.is_relative_to(self._root)

    def _folder(self, path: Path) -> "_DiskFolder":
        absolute = _absolute(path)
        if absolute not in self._folders:
            above = absolute.parent
            parent = self._folder(above) if above != absolute and self._is_inside(above) else None
            self._folders[absolute] = _DiskFolder(parent, absolute, self.shown(path))
        return self._folders[absolute]

    def _named(self, path: Path) -> Source | None:
        if not path.is_file():
            cause = "it is not a file or folder" if path.exists() else "there is no such file"
            self._report.error(self.shown(path), cause)
            return None
        return None if _is_litter(path.name) else self._folder(path.parent).source(path.name)

    def _tree(self, path: Path) -> Iterator[Source]:
        real = path.resolve()
        if real in self._entered:
            return
        self._entered.add(real)
        folder = self._folder(path)
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: _natural(entry.name))
        for entry in entries:
            if _is_litter(entry.name):
                continue
            try:
                if entry.is_dir():
                    yield from self._tree(path / entry.name)
                # A link to nothing is neither, and asking for its mode reports it.
                elif entry.is_file() or stat.S_ISREG(entry.stat().st_mode):
                    yield from self._unpacked(folder.source(entry.name))
            except OSError as error:
                where = self.shown(path / entry.name)
                self._report.error(where, f"it cannot be read ({error.strerror})")

    def _unpacked(self, source: Source) -> list[Source]:
        if source.suffix != ".zip":
            return [source]
        try:
            return _members(source, self.enter_context(_open_archive(source, self)))
        except SourceError as error:
            self._report.error(error.where, str(error))
            return []


class _DiskFolder(Folder):
    """Looks at the disk only when asked, since most folders above the files are never needed.

    Paths are strings here: building a `Path` costs more than reading a tweet's file.
    """

    def __init__(self, parent: Folder | None, path: Path, shown: str) -> None:
        super().__init__(parent)
        self._path = str(path).rstrip("/")
        self._prefix = "" if shown == "." else shown.rstrip("/") + "/"

    @cached_property
    def _names(self) -> dict[str, str]:
        try:
            with os.scandir(f"{self._path}/") as listing:
                names = [entry.name for entry in listing if entry.is_file()]
        except OSError:
            return {}
        return {"".join(split_name(name)): name for name in sorted(names)}

    def get(self, name: str) -> Source | None:
        return self.source(self._names[name]) if name in self._names else None

    def source(self, name: str) -> Source:
        if name not in self.files:
            size = os.stat(f"{self._path}/{name}").st_size  # noqa: PTH116
            self.files[name] = Source(self, self._prefix + name, size, partial(self._open, name))
        return self.files[name]

    def _open(self, name: str) -> IO[bytes]:
        return open(f"{self._path}/{name}", "rb")  # noqa: PTH123


def _open_archive(source: Source, stack: ExitStack) -> zipfile.ZipFile:
    file = stack.enter_context(source.opener())
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        cause = "the names in this archive are not UTF-8; unpack it and import the folder"
    except ZIP_ERRORS:
        cause = "this is not a zip archive, or it is damaged"
    raise SourceError(source.where, cause)


def _members(source: Source, archive: zipfile.ZipFile) -> list[Source]:
    """Nothing is unpacked to disk, so a member's path is only ever a name."""
    _check_archive(source, archive.infolist())
    folders: dict[tuple[str, ...], Folder] = {(): Folder(source.folder)}
    members = []
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        parts = tuple([part for part in name.split("/") if part not in ("", ".", "..")])
        if name.endswith("/") or not parts or any(map(_is_litter, parts)):
            continue
        for depth in range(1, len(parts)):
            if parts[:depth] not in folders:
                folders[parts[:depth]] = Folder(folders[parts[: depth - 1]])
        folder, where = folders[parts[:-1]], "/".join([source.where, *parts])
        member = Source(folder, where, info.file_size, partial(archive.open, info))
        if folder.files.setdefault(member.stem + member.suffix, member) is not member:
            raise SourceError(where, "the archive holds two files of this name")
        members.append(member)
    return sorted(members, key=lambda member: list(map(_natural, member.where.split("/"))))


def _check_archive(source: Source, infos: list[zipfile.ZipInfo]) -> None:
    """`zipfile` never gives more than a member declares, so the declared sizes can be trusted."""
    unpacked = sum([info.file_size for info in infos])
    limit = min(MAX_UNPACKED_BYTES, max(FREE_UNPACKED_BYTES, source.size * MAX_PACKING_RATIO))
    if unpacked > limit:
        cause = f"it unpacks to {unpacked:,} bytes, and the limit for its size is {limit:,}"
    elif any(info.flag_bits & _ENCRYPTED for info in infos):
        cause = "the archive has a password; pack it again without one"
    elif any(
        info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in infos
    ):
        cause = "only the usual zip compression, Deflate, is read; pack it again with that"
    elif any(len(info.filename) > _MAX_MEMBER_NAME_LENGTH for info in infos):
        cause = f"a path in the archive is longer than {_MAX_MEMBER_NAME_LENGTH:,} characters"
    else:
        return
    raise SourceError(source.where, cause)


def _absolute(path: Path) -> Path:
    """Links are not followed: a linked file's partners lie beside the link."""
    return Path(os.path.normpath(path.absolute()))


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _natural(name: str) -> tuple[str, str]:
    """Sorts `note2` before `note10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()), name
