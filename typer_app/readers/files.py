"""A file's text, unpacked and decoded."""

import codecs
import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import chardet

from typer_app.errors import ScorecardError
from typer_app.readers.limits import MAX_JSON_DEPTH, MAX_LINE_BYTES, MB, check_size, size_limit

_CODE_PAGES = "cp1250 cp1251 cp1252 cp1254 cp1256 cp874 cp932 cp949 gb18030 mac-roman"
_ENCODINGS = f"ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be {_CODE_PAGES}".split()
_NAME_THE_ENCODING = "Save the file as UTF-8, or name its encoding, as in --encoding cp1252."
_SAMPLE_BYTES = 200_000
_HEAD_LINES = 300
_GZIP_MAGIC = b"\x1f\x8b"
_DOS_END_OF_FILE = b"\x1a"
# Speech toolkits cut words at ASCII white space only, so a no-break space stays in its word.
_FIELD = re.compile(r"\S+", re.ASCII)
_FENCED = re.compile(r"(?s)\s*```(?:json)?(.*)```\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Fractions stay as written: 1.50 is a transcript or an id as often as it is a number.
JSON_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None)


def fields(line: str) -> list[str]:
    """Split a line at ASCII white space."""
    return _FIELD.findall(line)


@dataclass(frozen=True)
class File:
    """A file or folder that was given as input. Its content is read once, when first needed."""

    path: Path
    given_encoding: str | None = None
    subfolder: str = ""  # its place in the folder that was given, such as `fr/`

    @property
    def name(self) -> str:
        """Give the file's name without `.gz`."""
        return self.path.name.removesuffix(".gz")

    @cached_property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return self.name[: -len(self.suffix) or None]

    @property
    def label(self) -> str:
        """Give the recording that it is named after."""
        return self.subfolder + self.stem

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 (Path.is_dir raises on a path it may not see)

    def starts_with(self, signature: bytes) -> bool:
        """Test the first bytes without reading the rest, which may be gigabytes of audio."""
        with suppress(OSError, ValueError):
            if self.path.is_file():
                with self.path.open("rb") as stream:
                    return stream.read(len(signature)) == signature
        return False

    @cached_property
    def content(self) -> bytes:
        """Give the bytes as they were saved, but unpacked."""
        try:
            str(self.path).encode()
            if not self.path.is_file() and self.path.exists():
                raise self.error("it is not an ordinary file", "Save it as a file and give that.")
            check_size(self.path, self.path.stat().st_size)
            content = self.path.read_bytes()
            if content.startswith(_GZIP_MAGIC):
                content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(size_limit(self.path) + 1)
                check_size(self.path, len(content))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise self.error("its gzip data is damaged or cut short", "Copy it again.") from None
        except UnicodeEncodeError:
            cause = f"the name {str(self.path)!r} is not valid UTF-8"
            raise ScorecardError(cause, "Rename the file.") from None
        except OSError as error:
            raise self.error(f"it cannot be read: {error.strerror}", "Check the path.") from None
        return content if b"\0" in content else content.removesuffix(_DOS_END_OF_FILE)

    @cached_property
    def encoding(self) -> str:
        """Give Python's name for the encoding that the user named, or else for the likeliest."""
        name = self.given_encoding or self._likeliest_encoding()
        try:
            "".encode(name)
        except (LookupError, ValueError):
            raise ScorecardError(
                f"there is no text encoding called {name!r}",
                "Give --encoding a name such as utf-8, utf-16 or cp1252.",
            ) from None
        codec = codecs.lookup(name).name
        return "utf-8" if codec in ("ascii", "utf-8-sig") else codec

    @cached_property
    def utf8(self) -> bytes:
        """Give the text in UTF-8, with LF line ends."""
        data = self.content
        try:
            text = data.decode(self.encoding)
        except UnicodeDecodeError as error:
            at = data[: error.start].decode(self.encoding, "replace").count("\n") + 1
            cause = f"the text is not valid {self.encoding}"
            raise self.error(cause, _NAME_THE_ENCODING, at) from None
        if self.encoding != "utf-8":
            data = text.encode(errors="replace")
        data = data.removeprefix(codecs.BOM_UTF8)
        if b"\r" in data:
            data = data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n")
        if (start := _overlong_line(data)) is not None:
            cause = f"the line is longer than {MAX_LINE_BYTES // MB} MB"
            remedy = "Write one utterance a line, as JSON Lines or CSV."
            raise self.error(cause, remedy, data.count(b"\n", 0, start) + 1)
        return data

    @property
    def notes(self) -> tuple[str, ...]:
        """Give a note on a guessed encoding, with a word by which to check it."""
        if self.given_encoding or self.encoding == "utf-8":
            return ()
        word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", "\n".join(self.head))
        check = f" If {word[0]!r} is not what it says, give --encoding." if word else ""
        return (f"{self.path} is not UTF-8 and was read as {self.encoding}.{check}",)

    @cached_property
    def head(self) -> list[str]:
        """Give the first lines, enough to recognise the format by."""
        return [line for _, line in islice(self.lines(), _HEAD_LINES)]

    @cached_property
    def json(self) -> Any:
        """Give the file's value, without a language model's code fence around it."""
        text = self.text()
        fenced = _FENCED.fullmatch(text)
        return self.parse_json(fenced[1] if fenced else text)

    def text(self) -> str:
        return self.utf8.decode()

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate((line.rstrip(b"\n").decode() for line in io.BytesIO(self.utf8)), 1)

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in self.lines() if line.strip())

    def has_line(self, pattern: str) -> bool:
        """Tell whether any of the first lines starts with the pattern."""
        return any(map(re.compile(pattern).match, self.head))

    def mostly(self, pattern: str, share: float = 0.5) -> bool:
        """Tell whether more than this share of the first lines, comments aside, match."""
        lines = [line for line in self.head if line.strip() and not line.startswith(";;")]
        return sum(bool(re.search(pattern, line)) for line in lines) > share * len(lines)

    def parse_json(self, text: str, line: int | None = None) -> Any:
        """Parse one JSON value: a line of the file, or all of it."""
        try:
            value = JSON_DECODER.decode(text)
            too_deep = text.count("[") + text.count("{") > MAX_JSON_DEPTH and _too_deep(value)
            if not too_deep and _SURROGATE.search(text):
                json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON ({error.msg.lower()}, column {error.colno})"
            raise self.error(cause, "Fix the line.", line or error.lineno) from None
        except UnicodeEncodeError:
            raise self.error("a \\u escape holds half a character", "Fix it.", line) from None
        except ValueError:
            raise self.error("a number is far too long", "Put it in quotes.", line) from None
        except RecursionError:
            too_deep = True
        if too_deep:
            cause = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"
            raise self.error(cause, "Give one flat record per utterance.", line)
        return value

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> ScorecardError:
        return ScorecardError(cause, remedy, path=self.path, line=line)

    def _likeliest_encoding(self) -> str:
        """Ask chardet for the encoding, and refuse a tie between two that give different text."""
        # The sample ends with a line, so that it cuts no character in two.
        sample = self.content[: self.content.find(b"\n", _SAMPLE_BYTES) + 1 or None]
        guesses = chardet.detect_all(
            sample, ignore_threshold=True, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS
        )
        best = guesses[0]["confidence"]
        names = [g["encoding"] for g in guesses if g["encoding"] and g["confidence"] == best]
        if not names:
            raise self.error(
                "it is not text", "Give transcripts as text, CSV, JSON, xlsx or Parquet."
            )
        if len({sample.decode(name, "replace") for name in names}) > 1:
            cause = f"it is not UTF-8, and could as well be {' as '.join(names)}"
            raise self.error(
                cause, f"Save it as UTF-8, or say which, as in --encoding {names[-1]}."
            )
        return names[0]


def _overlong_line(data: bytes) -> int | None:
    """Find where the first line that is too long starts.

    Each step goes to the last line end that is within the limit.
    """
    start = 0
    while len(data) - start > MAX_LINE_BYTES:
        if (end := data.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)) < 0:
            return start
        start = end + 1
    return None


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        nested = (item for item in level if isinstance(item, dict | list))
        level = [v for item in nested for v in (item.values() if isinstance(item, dict) else item)]
    return any(isinstance(item, dict | list) for item in level)
