"""Telling the runs and verdicts in an RDF file from the dictionary that it may also hold."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tiad_rdf.rdf.vocab import LEXINFO, ONTOLEX
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.description import Description
from tiad_rdf.store.folders import link_or_copy
from tiad_rdf.store.parts import Part, PartFiles

_OF_ENTRIES = rf"\S+ <({ONTOLEX}(lexicalForm|writtenRep)|{LEXINFO}(partOfSpeech|gender))>"


def description_in(files: PartFiles, runs: Iterable[str]) -> Description:
    """Return what given statements say of some runs, of the verdicts, and of entries, which runs cite."""
    if not files.part.sizes:
        return Description(files.read_given())
    line = re.compile(f"(?m)^(?:{_own(runs)}|{_OF_ENTRIES}).*\n".encode())
    return Description(b"".join(match[0] for match in line.finditer(block)) for block in files.read_given())


def without_runs(contents: Contents, part: Part, runs: Iterable[str]) -> Part:
    """Return a dictionary without the statements of some runs, which verdicts could not otherwise change."""
    line = re.compile(f"(?m)^(?:{_own(runs)}).*\n".encode())
    old, new = contents.files(part), contents.files(replace(part, key=new_key()))
    new.write_given(line.sub(b"", block) for block in old.read_given())
    link_or_copy(old.table, new.table)
    return new.part


def _own(runs: Iterable[str]) -> str:
    """Return a pattern for the subjects that lie under some runs, or under the verdicts of their bases."""
    starts = {start for run in runs for start in (f"{run}>", f"{run}/", f"{run.rsplit('run/', 1)[0]}review/")}
    return "|".join(f"<{re.escape(start)}" for start in sorted(starts))
