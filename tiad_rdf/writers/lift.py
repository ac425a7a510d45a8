"""A lexicon in LIFT 0.13, which FieldWorks and WeSay import."""

import re
import uuid
from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from tiad_rdf.model.run import Run
from tiad_rdf.writers.entries import Headword, genders_in, headwords, provenance, title


def write_lift(run: Run, file: IO[bytes]) -> None:
    terms = f"Licence: {escape(run.license)} ." if run.license else "No licence is stated."
    description = " ".join([f"{title(run)}.", terms, *provenance(run)])
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<lift version="0.13" producer={quoteattr(f"tiad-rdf {run.version}")}>\n'
        f'  <header><description><form lang="en"><text>{description}</text></form></description>'
        "</header>\n".encode()
    )
    for word in headwords(run, genders_in(run)):
        file.write("".join(_entry(run, word)).encode())
    file.write(b"</lift>\n")


def _entry(run: Run, word: Headword) -> Iterator[str]:
    # FieldWorks merges an import by these identifiers, so they depend on the word alone.
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{run.base_iri} {run.source} {word.pos} {word.form}")
    # FieldWorks names its categories as in `Proper Noun`.
    category = re.sub("(?=[A-Z])", " ", word.pos).title()
    traits = "".join(f'<trait name="gender" value="{name}"/>' for name in word.gender.split())
    yield f'  <entry id={quoteattr(f"{word.form}_{guid}")} guid="{guid}">\n'
    form = f'<form lang="{run.source}"><text>{escape(word.form)}</text></form>'
    yield f"    <lexical-unit>{form}</lexical-unit>\n"
    for order, rows in enumerate(word.senses):
        sense = uuid.uuid5(guid, "\n".join([run.target, *sorted(row.target.form for row in rows)]))
        yield f'    <sense id="{sense}" order="{order}">\n'
        if category:
            yield f'      <grammatical-info value="{category}">{traits}</grammatical-info>\n'
        for row in rows:
            yield (
                f'      <gloss lang="{run.target}"><text>{escape(row.target.form)}</text>'
                f'<annotation name="confidence" value="{row.confidence:.6f}"/></gloss>\n'
            )
        yield "    </sense>\n"
    yield "  </entry>\n"
