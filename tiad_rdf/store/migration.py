"""Carrying a part into another folder, and into the current format on the way."""

from contextlib import suppress
from dataclasses import replace

from tiad_rdf.store import columns, runs
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.faults import DamagedError
from tiad_rdf.store.folders import link_or_copy
from tiad_rdf.store.parts import Part
from tiad_rdf.store.runtable import run_in


def carry(part: Part, old: Contents, new: Contents) -> Part:
    """Give a part of some contents its files among others, and return its record there.

    A damaged part stays as it is, so that it never stands in the way of the change that mends or removes it.
    """
    files = old.files(part)
    paths = files.existing()
    if files.format1_table:
        with suppress(DamagedError):
            held = files.columns()
            if part.kind == "run":
                return replace(runs.write(old.copy(new.folder), run_in(held, old.base_iri)), name=part.name)
            columns.write(new.files(part).table, held)
            paths.remove(files.format1_table)
    for path in paths:
        if not (new.folder / path.name).exists():
            link_or_copy(path, new.folder / path.name)
    return part
