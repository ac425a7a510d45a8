"""Reading a file that `gloss` wrote, and that a person has corrected, as the rows of a review sheet."""

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.reading import verdicts_in
from tiad_rdf.model.verdicts import Verdict, mark_of
from tiad_rdf.runtime.wording import counted
from tiad_rdf.web.review.posting import turned
from tiad_rdf.web.review.sheet_rows import SheetRow
from tiad_rdf.web.site import Site


def read_corrections(site: Site, file: InputFile, warnings: list[str]) -> list[SheetRow]:
    """Return a row for each word that a person changed or checked. Any other file gives none."""
    verdicts = _verdicts(site, file)
    unknown = {verdict.sense for verdict in verdicts if site.sense(verdict.sense) is None}
    if unknown:
        warnings.append(
            f"No saved run has {counted(len(unknown), 'sense')} of this file. Those verdicts are kept, "
            "and will show once you load the file and infer again."
        )
    return [_row(site, verdict) for verdict in verdicts]


def _verdicts(site: Site, file: InputFile) -> list[Verdict]:
    """Read a file. If it does not name its languages, they are those of a run whose senses it has."""
    try:
        return verdicts_in(file)
    except TiadError:
        for languages in _glossed_languages(site):
            verdicts = verdicts_in(file, languages)
            if not verdicts or any(site.sense(verdict.sense) for verdict in verdicts):
                return verdicts
        raise


def _glossed_languages(site: Site) -> list[tuple[str, str]]:
    """Return the languages of the headwords and the first glosses in the saved runs."""
    senses = (sense for run in site.runs.values() for sense in run.result.senses if sense.glosses)
    return sorted({(sense.headword.language, sense.glosses[0].language) for sense in senses})


def _row(site: Site, verdict: Verdict) -> SheetRow:
    word, other = turned(site, verdict)
    return SheetRow(
        f"{word.form} → {other.form}",
        word,
        other,
        verdict.sense,
        choice=mark_of(verdict, word),
        exported=verdict,
        reviewer=verdict.reviewer,
        is_tracked=False,
        is_new=False,
        is_correction=True,
    )
