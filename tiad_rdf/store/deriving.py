"""Writing the statements that follow from newly read dictionaries, on several cores."""

from functools import partial

from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.runtime.workers import spread
from tiad_rdf.store import engine, layer
from tiad_rdf.store.contents import Contents
from tiad_rdf.store.parts import Part

_PAIRS_WORTH_WORKERS = 30_000


def derive_all(contents: Contents, *, whole: bool) -> None:
    """Write the layer of the dictionaries that lack it and, if `whole`, their other derived statements."""
    files = {part.name: contents.files(part) for part in contents.of_kind("dictionary")}
    parts = [contents.parts[name] for name, own in files.items() if not own.layer.exists()]
    total = sum(map(engine.size, parts))
    with progress.step("Linking words", total) as advance:
        done = spread(partial(_derive, contents, whole), parts, worthwhile=total > _PAIRS_WORTH_WORKERS)
        for _, part in zip(done, parts, strict=True):
            advance(engine.size(part))


@without_collector()
def _derive(contents: Contents, whole: bool, part: Part) -> None:
    layer.write_layer(contents.files(part), contents.iris)
    if whole:
        layer.derive(part, contents.files(part), contents.iris)
