"""The licence that a publication takes, and what its sources' licences allow."""

import logging
from collections import defaultdict
from collections.abc import Sequence

from tiad_rdf.model.run import Run
from tiad_rdf.rdf.licenses import SPDX, allows, license_name

_log = logging.getLogger(__name__)

_SHARE_ALIKE = (f"{SPDX}CC-BY-SA-4.0", f"{SPDX}GPL-3.0-only")
"""The licences that we name: that of the sense inventory, and then that of Apertium's dictionaries."""
_PERMISSIVE = f"{SPDX}CC-BY-4.0"


def required_license(runs: Sequence[Run]) -> str:
    """Return the share-alike licence that all the runs' sources allow, if any of them asks for one."""
    licenses = {source.license for run in runs for source in run.inputs if source.license}

    def fits(candidate: str) -> bool:
        return all(allows(license, candidate) for license in licenses)

    return "" if fits(_PERMISSIVE) else next(filter(fits, _SHARE_ALIKE), "")


def default_license(runs: Sequence[Run]) -> str:
    """Return the `required_license`, unless a source has no licence. Only its owner can give it one."""
    is_all_recorded = all(source.license for run in runs for source in run.inputs)
    return required_license(runs) if is_all_recorded else ""


def warn_of_rights(runs: Sequence[Run]) -> None:
    """Warn of what the sources' licences may not allow. The publisher decides."""
    unlicensed: set[str] = set()
    conflicts: dict[tuple[str, str], set[str]] = defaultdict(set)
    for run in runs:
        for source in run.inputs:
            if not source.license:
                unlicensed.add(source.name)
            elif not allows(source.license, run.license):
                conflicts[source.license, run.license].add(source.name)
    if unlicensed:
        _log.warning(
            "No licence is recorded for %s, so none is stated. "
            "To state one, load them with --license and --credit, and infer again.",
            ", ".join(sorted(unlicensed)),
        )
    fitting = required_license(runs)
    for (theirs, ours), names in sorted(conflicts.items()):
        _log.warning(
            "The licence of %s is %s, which may not let you publish a derived work under %s.%s",
            ", ".join(sorted(names)),
            license_name(theirs),
            license_name(ours),
            f" All the sources allow {license_name(fitting)}." if fitting else "",
        )
