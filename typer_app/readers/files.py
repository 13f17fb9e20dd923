"""A file's text, unpacked and decoded, in blocks of whole lines."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import chardet
import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.limits import MAX_LINE_BYTES, MB, check_unpacked

_CODE_PAGES = ("cp1252", "cp1251", "cp1256", "cp874", "cp932", "cp949", "gb18030", "mac-roman")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *_CODE_PAGES)
_SAMPLE_BYTES = 200_000
_HEAD_LINES = 300
_BLOCK_BYTES = 4 * MB
_GZIP_MAGIC = b"\x1f\x8b"
# Speech toolkits cut words at ASCII white space only, so a no-break space stays in its word.
_FIELD = re.compile(r"\S+", re.ASCII)


def fields(line: str) -> list[str]:
    return _FIELD.findall(line)


@dataclass(frozen=True)
class Block:
    first_line: int
    data: bytes  # UTF-8, with LF line ends
    lines: pl.Series

    def numbers(self) -> pl.Series:
        return pl.int_range(self.first_line, self.first_line + len(self.lines), eager=True)

    def matches(self, pattern: str) -> bool:
        """Whether every line is just what the pattern describes."""
        return bool(self.lines.str.contains(f"^(?:{pattern})$").all())


@dataclass(frozen=True)
class File:
    path: Path
    given_encoding: str | None = None

    @property
    def name(self) -> str:
        """The file's name without `.gz`."""
        return self.path.name.removesuffix(".gz")

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 (Path.is_dir raises on a path it may not see)

    @cached_property
    def first_bytes(self) -> bytes:
        with self._opened() as stream:
            return stream.read(_SAMPLE_BYTES)

    @cached_property
    def encoding(self) -> str:
        name = (
            self.given_encoding
            or chardet.detect(self.first_bytes, include_encodings=_ENCODINGS)["encoding"]
        )
        if name is None:
            raise self.error(
                "it is not text", "Give transcripts as text, CSV, JSON, xlsx or Parquet."
            )
        try:
            "".encode(name)
        except (LookupError, ValueError):
            raise ScorecardError(
                f"there is no text encoding called {name!r}",
                "Give --encoding a name such as utf-8, utf-16 or cp1252.",
            ) from None
        codec = codecs.lookup(name).name
        return "utf-8" if codec in ("ascii", "utf-8-sig") else codec

    @property
    def notes(self) -> tuple[str, ...]:
        if self.given_encoding or self.encoding == "utf-8":
            return ()
        word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", "\n".join(self.head))
        check = f" If {word[0]!r} is not what it says, give --encoding." if word else ""
        return (f"{self.path} is not UTF-8 and was read as {self.encoding}.{check}",)

    @cached_property
    def head(self) -> list[str]:
        """The first lines, enough to recognise the format by."""
        block = next(self.blocks(), None)
        return block.lines.head(_HEAD_LINES).to_list() if block else []

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> ScorecardError:
        return ScorecardError(cause, remedy, path=self.path, line=line)

    def blocks(self) -> Iterator[Block]:
        first_line = 1
        for chunk in self._utf8_chunks():
            data = _plain_line_ends(chunk.removeprefix(codecs.BOM_UTF8))
            if not data:
                continue
            # Polars takes text that starts `x^` for a zlib archive, unless a line comes before it.
            padding = b"\n" * data.startswith(b"x")
            try:
                lines = pl.read_lines(padding + data).to_series()[len(padding) :]
            except pl.exceptions.ComputeError:
                self._decoded(data, "utf-8", first_line)
                raise
            if len(data) > MAX_LINE_BYTES:
                self._check_line_lengths(lines, first_line)
            yield Block(first_line, data, lines)
            first_line += len(lines)

    def lines(self) -> Iterator[tuple[int, str]]:
        for block in self.blocks():
            yield from enumerate(block.lines.to_list(), block.first_line)

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in self.lines() if line.strip())

    def text(self) -> str:
        return "".join(block.data.decode() for block in self.blocks())

    @contextmanager
    def _opened(self) -> Iterator[io.BufferedIOBase]:
        try:
            if self.path.exists() and not self.path.is_file():
                raise self.error("it is not an ordinary file", "Save it as a file and give that.")
            str(self.path).encode()
            with self.path.open("rb") as stream:
                packed = stream.peek(2).startswith(_GZIP_MAGIC)
                yield gzip.GzipFile(fileobj=stream) if packed else stream
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise self.error("its gzip data is damaged or cut short", "Copy it again.") from None
        except UnicodeEncodeError:
            cause = f"the name {str(self.path)!r} is not valid UTF-8"
            raise ScorecardError(cause, "Rename the file.") from None
        except OSError as error:
            raise self.error(f"it cannot be read: {error.strerror}", "Check the path.") from None

    def _chunks(self) -> Iterator[bytes]:
        with self._opened() as stream:
            while chunk := stream.read(_BLOCK_BYTES) + stream.readline(MAX_LINE_BYTES + 1):
                if isinstance(stream, gzip.GzipFile):
                    check_unpacked(self.path, stream.tell())
                yield chunk

    def _utf8_chunks(self) -> Iterator[bytes]:
        if self.encoding == "utf-8":
            yield from self._chunks()
        else:
            text = self._decoded(b"".join(self._chunks()), self.encoding, 1)
            yield text.encode(errors="replace")

    def _decoded(self, data: bytes, encoding: str, first_line: int) -> str:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            raise self.error(
                f"the text is not valid {encoding}",
                "Save the file as UTF-8, or name its encoding, as in --encoding cp1252.",
                first_line + data[: error.start].decode(encoding, errors="replace").count("\n"),
            ) from None

    def _check_line_lengths(self, lines: pl.Series, first_line: int) -> None:
        for index in (lines.str.len_bytes() > MAX_LINE_BYTES).arg_true():
            raise self.error(
                f"the line is longer than {MAX_LINE_BYTES // MB} MB",
                "Write one utterance a line, as JSON Lines or CSV.",
                first_line + index,
            )


def has_line(file: File, pattern: str) -> bool:
    """Whether any of the file's first lines starts with the pattern."""
    starts = re.compile(pattern).match
    return any(starts(line) for line in file.head)


def most(file: File, pattern: str, share: float = 0.5) -> bool:
    """Whether the pattern is in more than this share of the first lines, comments aside."""
    lines = [line for line in file.head if line.strip() and not line.startswith(";;")]
    found = [bool(re.search(pattern, line)) for line in lines]
    return sum(found) > share * len(found)


def _plain_line_ends(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    return data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
