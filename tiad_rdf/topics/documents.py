"""Reading aligned text: JSON Lines, and line-aligned files as OPUS ships them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import find_language

MAX_TOPIC = 1 << 26
"""Characters in one line of a corpus."""

# Usual names of other fields and files that are also ISO 639 codes. Indonesian is written `ind`.
_NOT_LANGUAGES = frozenset(
    "id ids idx uid url uri src tgt doc key ref tag num row len pos qid txt xml tsv csv tmx log bak".split()  # noqa: SIM905
)
# A language, script and region. `en_url` and `en_title` are well-formed tags too, but name other things.
_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_](?!text|name|lang|link|file)[a-z]{4})?(?:[-_](?!id)(?:[a-z]{2}|\d{3}))?"
)
_COMMENTS = ("#", "//", "```")
_EXAMPLE = 'Each line must be one JSON object, such as {"id": "cat", "en": "A cat…", "fr": "Un chat…"}.'


class Topic(NamedTuple):
    """One subject's label, and its document in each language that has one."""

    label: str
    documents: dict[str, str]


@lru_cache(maxsize=4096)
def named_language(name: str) -> str | None:
    """Return the language that a field's name or a file's suffix stands for, if any."""
    tag = _TAG.fullmatch(name.strip().lower())
    return find_language(name) if tag and tag[1] not in _NOT_LANGUAGES else None


@dataclass(frozen=True)
class JsonLines:
    """A corpus with one topic a line."""

    file: InputFile

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def files(self) -> tuple[InputFile, ...]:
        return (self.file,)

    def __iter__(self) -> Iterator[Topic]:
        for number, line in enumerate(self.file.lines(MAX_TOPIC), 1):
            # Joining files leaves a byte-order mark at the start of a later line.
            line = line.lstrip("\ufeff").strip()
            if line and not line.startswith(_COMMENTS):
                yield self._topic(self._fields(line, number), number)

    def _fields(self, line: str, number: int) -> dict[str, Any]:
        if line.startswith("["):
            raise TiadError(
                f"{self.file.label}, line {number}: a JSON array. {_EXAMPLE} `jq -c '.[]'` converts an array."
            )
        try:
            fields = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deeply nested or too long a number")
            raise TiadError(f"{self.file.label}, line {number}: not JSON ({cause}). {_EXAMPLE}") from error
        if not isinstance(fields, dict):
            raise TiadError(f"{self.file.label}, line {number}: not a JSON object. {_EXAMPLE}")
        # Hugging Face's translation data sets nest the documents under this name.
        nested = fields.get("translation")
        return fields | nested if isinstance(nested, dict) else fields

    def _topic(self, fields: dict[str, Any], number: int) -> Topic:
        label = f"{self.name}:{number}"
        documents: dict[str, str] = {}
        for name, value in fields.items():
            language = named_language(name)
            if name.strip().lower() == "id" and isinstance(value, str | int):
                label = str(value)
            elif language and isinstance(value, str | list | dict):
                sentences = value if isinstance(value, list) else [value]
                if not all(isinstance(sentence, str) for sentence in sentences):
                    raise TiadError(f"{self.file.label}, line {number}: {name!r} is not text. {_EXAMPLE}")
                documents[language] = "\n".join([documents.get(language, ""), *sentences]).lstrip()
        return Topic(label, documents)


@dataclass(frozen=True)
class AlignedLines:
    """A corpus with one file a language, in which equal line numbers are one topic."""

    name: str
    languages: tuple[str, ...]
    files: tuple[InputFile, ...]

    def __iter__(self) -> Iterator[Topic]:
        rows = zip_longest(*(file.lines(MAX_TOPIC) for file in self.files))
        for number, lines in enumerate(rows, 1):
            if None not in lines:
                yield Topic(f"{self.name}:{number}", dict(zip(self.languages, lines, strict=True)))
                continue
            longer = [file for file, line in zip(self.files, lines, strict=True) if line and line.strip()]
            if longer:
                raise TiadError(
                    f"{longer[0].label}, line {number}: {self.files[lines.index(None)].label} has already "
                    "ended. Line-aligned files must have the same number of lines."
                )


AlignedText = JsonLines | AlignedLines
