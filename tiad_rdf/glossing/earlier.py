"""Writing over the output of an earlier `gloss`, without losing what a person has done to it since."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash, stream_digest, user_cache
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.glossing.additions import Placement
from tiad_rdf.glossing.reading import Lexicon
from tiad_rdf.model.words import Marked, Sense, Translation, Word
from tiad_rdf.sources.protocol import ReadOptions


class Receipt(NamedTuple):
    """What the user's cache remembers of an output. Without it, more outputs count as a person's work."""

    source: str = ""
    """The digest of the author's text that it was made from."""
    output: str = ""
    """The digest of its bytes, if they held nothing that the source and the run do not give again."""

    @classmethod
    def of(cls, path: Path) -> "Receipt":
        with suppress(OSError, ValueError, TypeError):
            return cls(*json.loads(_receipt_path(path).read_bytes()))
        return cls()

    def keep_for(self, path: Path) -> None:
        with suppress(OSError, TiadError):
            _receipt_path(path).parent.mkdir(parents=True, exist_ok=True)
            with write_whole(_receipt_path(path)) as file:
                file.write(json.dumps(self).encode())


def _receipt_path(output: Path) -> Path:
    return user_cache() / "glossed" / short_hash(str(output.resolve()))


def digest_of_text(lexicon: Lexicon) -> str:
    return short_hash(sorted(lexicon.document.authors_text().items()))


def digest_of_file(path: Path) -> str:
    return stream_digest([path.read_bytes()])


def may_hold_work(path: Path) -> bool:
    """Tell whether there is a file at a path that is not just as we wrote it."""
    return path.is_file() and path.stat().st_size > 0 and digest_of_file(path) != Receipt.of(path).output


def merged(path: Path, source_name: str, options: ReadOptions, placement: Placement) -> bytes:
    """Return an output with new guesses, and with all that a person wrote in the file that is there now."""
    source = placement.lexicon
    on_disk = InputFile.on_disk(path)
    # The source's name may be all that gives the languages.
    compression = on_disk.name.removeprefix(on_disk.plain_name)
    try:
        earlier = Lexicon.read(InputFile(source_name + compression, on_disk.label, on_disk.raw), options)
    except TiadError as error:
        raise _refusal(path, "is not a glossed copy of this dictionary") from error

    source_text, earlier_text = source.document.authors_text(), earlier.document.authors_text()
    if source_text <= earlier_text or digest_of_text(source) == Receipt.of(path).source:
        return _refreshed(earlier, placement)
    if earlier_text <= source_text:
        return _carried_over(earlier, placement, path)
    raise _refusal(path, "has text that the dictionary now lacks, which may be someone's work")


def _refreshed(earlier: Lexicon, placement: Placement) -> bytes:
    """The source has nothing new, so the earlier output itself is kept, and only its guesses change."""
    target = placement.result.target
    marks = earlier.marks(target)
    open_keys = {sense.key for senses in placement.open_slots.values() for sense in senses}
    slots = []
    for slot, senses in earlier.findings.slots.items():
        is_ours = marks[slot].is_guess if slot in marks else not _has_gloss_in(target, senses)
        if is_ours and senses[0].key in open_keys:
            slots.append((slot, senses))
    return earlier.document.glossed(placement.additions_at(slots, earlier))


def _carried_over(earlier: Lexicon, placement: Placement, path: Path) -> bytes:
    """The source has grown, so it is glossed anew, and a person's words are copied to their senses."""
    additions = placement.additions()
    rows = dict(additions.rows)
    slots_by_key: dict[str, list[str]] = {}
    for slot, senses in placement.lexicon.findings.slots.items():
        slots_by_key.setdefault(senses[0].key, []).append(slot)
    for marked in earlier.findings.marked:
        if marked.is_guess or marked.slot not in earlier.findings.slots:
            continue
        sense = earlier.findings.slots[marked.slot][0]
        if marked.language != additions.language or not marked.written or sense.key not in slots_by_key:
            raise _refusal(path, "has corrections that cannot be copied to the changed dictionary")
        for slot in slots_by_key[sense.key]:
            rows[slot] = _checked_rows(sense, marked)
    return placement.lexicon.document.glossed(additions._replace(rows=rows))


def _checked_rows(sense: Sense, marked: Marked) -> list[Translation]:
    words = (Word(form, sense.headword.pos, marked.language) for form in marked.written)
    return [Translation(sense.headword, word, 1.0, source_sense=sense, checked=True) for word in words]


def _has_gloss_in(language: str, senses: list[Sense]) -> bool:
    return any(gloss.language == language and gloss.terms for sense in senses for gloss in sense.glosses)


def _refusal(path: Path, cause: str) -> TiadError:
    return TiadError(
        f"{path} is kept, since it {cause}. Give the output another name, or --replace to overwrite it."
    )
