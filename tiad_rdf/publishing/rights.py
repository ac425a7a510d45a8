"""Warning of what the licences of a dictionary's sources may not allow. The publisher decides."""

import logging
import re
from collections.abc import Iterable

from tiad_rdf.model.run import Run
from tiad_rdf.rdf.licenses import SPDX

_log = logging.getLogger(__name__)

_DEED = re.compile(
    r"https?://creativecommons\.org/(?:licenses/(?P<terms>by[a-z-]*)|publicdomain/zero)/(?P<version>\d\.\d)/?$"
)

_GPL = re.compile(rf"{re.escape(SPDX)}GPL-([23])\.0(-only|-or-later|\+|)")


def license_name(iri: str) -> str:
    """Return the SPDX identifier of a licence that SPDX or Creative Commons hosts, or else its IRI."""
    if deed := _DEED.match(iri):
        return f"CC-{deed['terms'].upper()}-{deed['version']}" if deed["terms"] else f"CC0-{deed['version']}"
    return iri.removeprefix(SPDX)


def check_rights(runs: Iterable[Run]) -> None:
    unknown, conflicts = set[str](), dict[tuple[str, str], set[str]]()
    for run in runs:
        for source in run.inputs:
            if not source.license:
                unknown.add(source.name)
            elif _conflict(source.license, run.license):
                conflicts.setdefault((source.license, run.license), set()).add(source.name)
    if unknown:
        _log.warning(
            "No licence is recorded for %s, so none is stated. "
            "To state one, load them with --license and --credit, and infer again.",
            ", ".join(sorted(unknown)),
        )
    for (theirs, ours), names in sorted(conflicts.items()):
        _log.warning(
            "The licence of %s is %s, which may not let you publish a derived work under %s.",
            ", ".join(sorted(names)),
            license_name(theirs),
            license_name(ours),
        )


def _conflict(source: str, derived: str) -> bool:
    """Tell whether a GPL or share-alike source lacks a licence that the derived work offers."""
    if offered := _gpl_versions(source):
        return not set() < _gpl_versions(derived) <= offered
    theirs, ours = license_name(source), license_name(derived)
    if theirs.startswith("CC-") and "-SA-" in theirs:
        # Creative Commons lists GPL 3 as compatible with BY-SA 4.0, one way.
        to_gpl = theirs == "CC-BY-SA-4.0" and _gpl_versions(derived) == {3}
        return not to_gpl and ours.rpartition("-")[0] != theirs.rpartition("-")[0]
    return False


def _gpl_versions(iri: str) -> set[int]:
    """Return the versions that a GPL licence offers, with 4 for those to come."""
    named = _GPL.fullmatch(iri)
    if not named:
        return set()
    return set(range(int(named[1]), 5)) if named[2] in ("-or-later", "+") else {int(named[1])}
