"""The function `check`, and its report."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tiad_rdf import inventory as sense_inventory
from tiad_rdf.checking.claims import claims_in, links_in
from tiad_rdf.checking.doubts import Examination, Finding
from tiad_rdf.checking.knowledge import Knowledge
from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.languages import language_name
from tiad_rdf.open_store import Store, Wishes, snapshot_of, without_copies
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.runtime.resources import BUNDLED_LANGUAGES
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.writers.tables import write_table

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checked:
    """A dictionary's doubtful translations. Iterating over it gives them, the most doubtful first."""

    findings: Sequence[Finding] = field(repr=False)
    translations: int
    """The number that were examined."""

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def rows(self) -> list[Sequence[str]]:
        """Return the findings as text, under a header."""
        return [Finding._fields, *([str(value) for value in finding] for finding in self.findings)]

    def write(self, path: StrPath) -> None:
        """Write the findings as `.csv`, `.tsv` or `.xlsx`."""
        write_table(self.rows(), path)


@without_collector()
def check(
    path: StrPath,
    store: Store | None = None,
    *,
    source: str | None = None,
    languages: Sequence[str] | None = None,
    columns: str | Sequence[str] | None = None,
    split: bool | None = None,
    bundled: bool | None = None,
    inventory: bool | None = None,
) -> Checked:
    """Find the doubtful translations in a dictionary of any format. It is never evidence for itself.

    `store` has any other dictionaries, and `source` is the headwords' language. The other arguments are those
    of `Store.from_sources`.
    """
    options = ReadOptions.given(languages, columns, split, source)
    links = links_in(path, options)
    others = without_copies(store, links, Wishes(bundled, inventory))
    held = {code for part in snapshot_of(others).contents.of_kind("dictionary") for code in part.languages}

    def is_known(language: str) -> bool:
        return bool(sense_inventory.listed_as(language)) or language in held | BUNDLED_LANGUAGES

    findings: list[Finding] = []
    examined = 0
    for pair, claims in claims_in(links, is_known, options).items():
        knowledge = Knowledge(others, pair)
        if not knowledge.can_translate:
            _log.warning(
                "Nothing else joins %s and %s, so only the spelling is checked. Give another dictionary.",
                *map(language_name, pair),
            )
        with progress.step(f"Checking {'-'.join(pair)}"):
            findings += Examination(claims, knowledge, pair).findings()
        examined += sum(len(claim.translations) for claim in claims)
    if not examined:
        raise TiadError(
            f"{path} holds no translations to check. If you gave --from, name the headwords' language."
        )
    return Checked(sorted(dict.fromkeys(findings), key=lambda finding: -finding.doubt), examined)
