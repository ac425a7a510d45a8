"""Writing runs and verdicts as parts of a store."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import slug
from tiad_rdf.rdf.ontolex import turtle, verdict_turtle
from tiad_rdf.rdf.syntaxes import parsed
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.description import term_for
from tiad_rdf.store.parts import Part
from tiad_rdf.writers.result import Result, reviewed

VERDICTS_PART = "/verdicts"
"""No dictionary or run can have this name."""


def run_statements(result: Result, verdicts: Mapping[Pair, Verdict]) -> Iterator[bytes]:
    """Yield a run without its rejected pairs. The verdicts themselves are a part of their own."""
    return ntriples.blocks_of(parsed(turtle(replace(reviewed(result, verdicts), verdicts={}))))


def save_run(contents: Contents, result: Result, verdicts: Mapping[Pair, Verdict]) -> Part:
    first, second = sorted((result.source, result.target))
    sizes = {(first, second): len(reviewed(result, verdicts))}
    statements = run_statements(replace(result, base_iri=contents.base_iri), verdicts)
    return put(contents, Part(result.key, "run", new_key(), sizes=sizes), statements)


def verdict_statements(contents: Contents, verdicts: Mapping[Pair, Verdict]) -> Iterator[bytes]:
    """Yield the verdicts, and a link to each from the saved translations that it judges."""
    if not verdicts:
        return
    yield from ntriples.blocks_of(parsed(verdict_turtle(verdicts.values(), contents.iris)))
    links = {
        f"{slug(one)}/{slug(other)}> .".encode(): (one, other)
        for words, verdict in verdicts.items()
        if verdict.accepted
        for one, other in (words, words[::-1])
    }
    member, judged = f"> {term_for('vartrans:trans')} <".encode(), term_for("tiad:verdict")
    for part in contents.of_kind("run"):
        for block in ntriples.read_blocks([contents.files(part).given]):
            for line in (line for line in block.split(b"\n") if member in line):
                words = links.get(b"/".join(line.rsplit(b"/", 2)[1:]))
                if words and part.name.startswith(f"{words[0].language}-{words[1].language}/"):
                    translation = line.split(b" ")[2].decode()
                    yield f"{translation} {judged} <{contents.iris.verdict(*pair(*words))}> .\n".encode()


def publish_verdicts(contents: Contents, verdicts: Mapping[Pair, Verdict]) -> None:
    """Bring the graph's copy of the verdicts up to date."""
    if verdicts:
        put(contents, Part(VERDICTS_PART, "verdicts", new_key()), verdict_statements(contents, verdicts))
    else:
        contents.parts.pop(VERDICTS_PART, None)


def put(contents: Contents, part: Part, statements: Iterable[bytes]) -> Part:
    """Add a part that is nothing but statements, unless its namesake has just those."""
    digest = hashlib.sha256()
    with ntriples.create(contents.files(part).given) as file:
        for block in statements:
            digest.update(block)
            file.write(block)
    earlier = contents.parts.get(part.name)
    if not earlier or earlier.digest != digest.hexdigest():
        contents.parts[part.name] = replace(part, digest=digest.hexdigest())
    return contents.parts[part.name]
