"""What `bidix` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_writable, format_suffix, write_whole
from tiad_rdf.model.words import Word


@dataclass(frozen=True, kw_only=True)
class Bidix:
    """An Apertium bilingual dictionary, with a report on how it was made."""

    content: bytes = field(repr=False)
    """The whole `.dix` file."""
    entries: int
    """The number of new entries that compile."""
    translations: int
    """The number of translations in those entries. One may need several, as for two genders."""
    unsettled: Mapping[str, int]
    """By reason, the number of translations that are written with `i="yes"`, for a maintainer to check."""
    left_out: Mapping[str, int]
    """By reason, the number of translations that are not written."""
    unknown: Mapping[Word, tuple[Word, ...]] = field(repr=False)
    """The words that an analyser lacks, the most useful first, each with its translations."""

    def write(self, path: StrPath) -> None:
        """Write the dictionary, whole or not at all."""
        check_dix_name(path)
        with write_whole(path) as file:
            file.write(self.content)

    def write_unknown(self, path: StrPath) -> None:
        """Write a table of the unknown words: language, word, part of speech and translations."""
        lines = ["language\tword\tpos\ttranslations\n"]
        lines += [
            f"{word.language}\t{word.form}\t{word.pos}\t{', '.join(other.form for other in others)}\n"
            for word, others in self.unknown.items()
        ]
        with write_whole(path) as file:
            file.write("".join(lines).encode())


def check_dix_name(path: StrPath) -> None:
    """Raise now the error that writing a bidix would raise after long work."""
    if format_suffix(path) not in (".dix", ".metadix"):
        raise TiadError(f"Cannot write {path}: a bidix's name ends in .dix. For other formats, use infer.")
    check_writable(path)
