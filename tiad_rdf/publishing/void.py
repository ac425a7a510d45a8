"""A release or a served store as a dataset, which rdf/templates/void.ttl describes in VoID, DCAT and lime."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tiad_rdf.publishing.edition import Version
from tiad_rdf.rdf.iris import Iris, run_path
from tiad_rdf.store.parts import Contents, Part


class Download(NamedTuple):
    url: str
    media_type: str
    """That of the content, which is gzipped if the URL ends in `.gz`."""
    size: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """A dictionary or a collection of them. What is left blank is not stated."""

    iri: str
    title: str
    description: str = ""
    languages: Sequence[str] = ()
    license: str = ""
    credit: str = ""
    publisher: str = ""
    """A name, or a web address."""
    translations: int | None = None
    triples: int | None = None
    entries: Mapping[str, int] = field(default_factory=dict)
    """The number of words in each language."""
    uri_space: str = ""
    example: str = ""
    landing_page: str = ""
    sparql_endpoint: str = ""
    downloads: Sequence[Download] = ()
    subsets: Sequence["Dataset"] = ()
    sources: Sequence["Dataset"] = ()
    name: str = ""
    """What the nodes that are made for it as a subset are named after, so that no other subset moves them."""
    version: Version | None = None
    links: tuple[str, str, str] | None = None
    """Of a linkset: the dataset of its subjects, its property, and the dataset of its objects."""


def store_dataset(contents: Contents, document: str, *, sparql_endpoint: str, base_iri: str = "") -> Dataset:
    """Return a store with a subset for each dictionary and saved run, from its manifest alone."""
    base = base_iri or contents.base_iri

    def subset(part: Part) -> Dataset:
        return Dataset(
            iri=base + run_path(part.name) if part.kind == "run" else Iris(base).dictionary(part.name),
            title=part.name,
            languages=sorted(part.languages),
            license=part.license,
            credit=part.credit,
            translations=sum(part.sizes.values()),
        )

    subsets = [subset(part) for part in contents.of_kind("dictionary", "run")]
    return Dataset(
        iri=f"{document}#dataset",
        title="Source and inferred dictionaries",
        languages=sorted({language for part in subsets for language in part.languages}),
        uri_space=base,
        landing_page=base,
        sparql_endpoint=sparql_endpoint,
        subsets=subsets,
    )
