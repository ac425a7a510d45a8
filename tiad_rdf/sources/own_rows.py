"""The JSON Lines that we write, read back as a dictionary."""

from collections.abc import Iterator, Sequence
from functools import partial

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Link
from tiad_rdf.sources.json_records import Record, from_records
from tiad_rdf.sources.pairing import LinkMaker, reader


@reader()
def read_rows(files: Sequence[InputFile], pairing: LinkMaker) -> Iterator[Link]:
    return from_records(files[0], "a row of tiad-rdf", partial(_links, pairing))


def _links(pairing: LinkMaker, row: Record) -> Iterator[Link]:
    pos = "".join(pairing.parts_of_speech([row.get("pos") or ""])[:1])
    left, right = (
        pairing.entry(
            row[side], row[f"{side}_language"], pos, label_gender(row.get(f"{side}_gender") or "", alone=True)
        )
        for side in ("source", "target")
    )
    sense = row.get("sense")
    return pairing.links([left], [right], str(sense) if isinstance(sense, int) else "")
