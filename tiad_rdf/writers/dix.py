"""An Apertium bilingual dictionary, for `lt-comp`."""

from typing import IO
from xml.sax.saxutils import escape

from tiad_rdf.model.pos import APERTIUM_POS
from tiad_rdf.model.run import Run

_TAGS = {pos: tag for tag, pos in reversed(APERTIUM_POS.items())}


def write_dix(run: Run, file: IO[bytes]) -> None:
    """Write one entry for each translation, with its confidence as the entry's comment.

    A part of speech that Apertium has no tag for keeps its LexInfo name.
    """
    tags = {pos: _TAGS.get(pos, pos) for pos in {row.pos for row in run.translations} if pos}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<dictionary>", "  <alphabet/>", "  <sdefs>"]
    lines += [f'    <sdef n="{tag}" c="{pos}"/>' for pos, tag in sorted(tags.items())]
    lines += ["  </sdefs>", '  <section id="main" type="standard">']
    for row in run.translations:
        tag = f'<s n="{tags[row.pos]}"/>' if row.pos else ""
        left, right = (escape(word.form).replace(" ", "<b/>") + tag for word in (row.source, row.target))
        lines.append(f'    <e c="confidence {row.confidence:.6f}"><p><l>{left}</l><r>{right}</r></p></e>')
    lines += ["  </section>", "</dictionary>", ""]
    file.write("\n".join(lines).encode())
