"""JSON that holds many records, one a line or in one document, and the JSON Lines that we write."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import IO, Any, TypeVar

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import TooManyMarksError
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Link
from tiad_rdf.sources.links import LinkMaker, reader

MAX_RECORD = 64 << 20
"""Bytes in a line, or in a document that is not divided into lines."""
# Half of a surrogate pair is valid JSON, but no text.
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)

Record = dict[str, Any]
T = TypeVar("T")


def from_records(file: InputFile, format_: str, read: Callable[[Record], Iterable[T]]) -> Iterator[T]:
    """Yield what `read` makes of each record."""
    with file.open() as stream:
        for number, value in _values(file, stream):
            try:
                for record in value if isinstance(value, list) else [value]:
                    yield from read(record)
            except TooManyMarksError as error:
                raise error.at(f"{file.label}, line {number}") from None
            except (AttributeError, LookupError, TypeError) as error:
                raise TiadError(
                    f"{file.label}, line {number}: not shaped as {format_} ({error}). Correct or remove it."
                ) from error


def _values(file: InputFile, stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """Yield each line's value. Wikidata's dumps put those lines in an array, with a comma after each."""
    start, by_line, is_open = b"", False, False
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD + 1), b""), 1):
        if len(line) > MAX_RECORD:
            raise _too_long(f"{file.label}, line {number}")
        line = line.removeprefix(codecs.BOM_UTF8).strip()
        record = line.removesuffix(b",")
        if not line:
            continue
        if line == (b"]" if is_open else b"["):
            start, is_open = line, not is_open
        elif record.startswith(b"{") and record.endswith(b"}"):
            by_line = True
            yield number, _parsed(file, record, number)
        elif by_line:
            yield number, _parsed(file, record, number)
        else:
            document = start + line + b"\n" + stream.read(MAX_RECORD + 1)
            if len(document) > MAX_RECORD:
                raise _too_long(file.label)
            yield number, _parsed(file, document, number)
            return
    if is_open:
        raise TiadError(f"{file.label} is cut short: its array never ends. Download or copy it again.")


def _parsed(file: InputFile, data: bytes, number: int) -> Any:
    try:
        text = data.decode()
        return json.loads(
            _ESCAPE.sub(lambda escape: escape[1] or "\ufffd", text) if _SURROGATE.search(text) else text
        )
    except UnicodeDecodeError as error:
        raise file.not_utf8(number + data.count(b"\n", 0, error.start)) from None
    except RecursionError:
        raise TiadError(f"{file.label}, line {number}: refused, because it is nested too deeply.") from None
    except ValueError as error:
        number += getattr(error, "lineno", 1) - 1
        raise TiadError(
            f"{file.label}, line {number}: malformed JSON ({getattr(error, 'msg', error)}). "
            "Correct it, or copy the file again if it is cut short."
        ) from error


def _too_long(place: str) -> TiadError:
    return TiadError(f"{place}: over {MAX_RECORD >> 20} MB of JSON, the limit. Give one record on each line.")


@reader
def read_rows(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    maker.is_inferred = True
    return from_records(files[0], "a row of tiad-rdf", partial(_links, maker))


def _links(maker: LinkMaker, row: Record) -> Iterator[Link]:
    pos = "".join(maker.parts_of_speech([row.get("pos") or ""])[:1])
    left, right = (
        maker.entry(
            row[side], row[f"{side}_language"], pos, label_gender(row.get(f"{side}_gender") or "", alone=True)
        )
        for side in ("source", "target")
    )
    sense = row.get("sense")
    return maker.links([left], [right], str(sense) if isinstance(sense, int) else "")
