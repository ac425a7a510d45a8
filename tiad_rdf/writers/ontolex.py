"""A run as OntoLex, in each syntax of RDF."""

from functools import partial
from typing import IO

from tiad_rdf.model.run import Run
from tiad_rdf.rdf.runs import turtle
from tiad_rdf.rdf.turtle import SYNTAXES, write_rdf


def _write(suffix: str, run: Run, file: IO[bytes]) -> None:
    write_rdf(turtle(run), file, SYNTAXES[suffix])


write_turtle = partial(_write, ".ttl")
write_ntriples = partial(_write, ".nt")
write_jsonld = partial(_write, ".jsonld")
write_rdf_xml = partial(_write, ".rdf")
