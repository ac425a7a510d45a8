"""Opening a user's dictionary with the place of each of its senses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.protocol import OwnFile
from tiad_rdf.loading.corrections import corrections
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Link, Marked
from tiad_rdf.open_store import check_languages
from tiad_rdf.sources.formats import READERS, Head
from tiad_rdf.sources.glosses import parsed_links
from tiad_rdf.sources.protocol import Findings, ReadOptions

OWN_FILES = {
    "lift": "tiad_rdf.glossing.lift:LiftFile",
    "tei": "tiad_rdf.glossing.tei:TeiFile",
    "toolbox": "tiad_rdf.glossing.toolbox:ToolboxFile",
    "table": "tiad_rdf.glossing.tables:Table",
}
"""For each kind of source that `gloss` gives back, its `OwnFile`."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A user's file and the senses in it."""

    document: OwnFile
    kind: str
    """A key of `OWN_FILES`."""
    language: str
    """That of its headwords."""
    links: Sequence[Link]
    """From each sense to each of its terms."""
    findings: Findings

    @classmethod
    def read(cls, file: InputFile, options: ReadOptions) -> "Lexicon":
        kind = _kind_of(file)
        if kind not in OWN_FILES:
            raise TiadError(
                f"Cannot add glosses to {file.label}. Give LIFT, TEI, Toolbox, a table or an .xlsx workbook."
            )
        document: OwnFile = resolve_name(OWN_FILES[kind])(file, options)
        language = _headwords_language(document.links, options, file.label)
        links = (_from_headword(link, language) for link in document.links)
        findings = replace(document.findings, senses=[], slots={})
        parsed = list(parsed_links((link for link in links if link), options, findings))
        return cls(document, kind, language, parsed, findings)

    def marks(self, language: str) -> dict[str, Marked]:
        """Return by their slots the senses to which an earlier `gloss` added a language."""
        marks = [marked for marked in self.findings.marked if marked.language == language]
        # A sense may have both checked words and guesses, and then the checked ones stand for it.
        marks.sort(key=lambda marked: not marked.is_guess)
        return {marked.slot: marked for marked in marks}


def verdicts_in(file: InputFile, languages: tuple[str, str] | None = None) -> list[Verdict]:
    """Return what a person changed or checked in a glossed file. Any other file gives nothing.

    `languages` are those of its headwords and its author's glosses, for a file that does not name them.
    """
    kind, options, findings = _kind_of(file), ReadOptions(languages), Findings()
    if kind not in OWN_FILES:
        return []
    # It is read as `load` reads it, so it may have been saved in a form that `gloss` cannot write, as .ods.
    list(parsed_links(READERS[kind]((file,), options, findings), options, findings))
    return corrections(findings, file.name)


def _kind_of(file: InputFile) -> str | None:
    head = Head(file)
    return head.kind() or head.doubtful_kind()


def _headwords_language(links: Sequence[Link], options: ReadOptions, label: str) -> str:
    on_left = Counter(link.left.word.language for link in links)
    if not on_left:
        raise TiadError(f"{label} holds no headword with a gloss.")
    if not options.headwords:
        return max(on_left, key=on_left.__getitem__)
    held = {*on_left, *(link.right.word.language for link in links)}
    check_languages([options.headwords], held, "Give the headwords' language as --from.")
    return options.headwords


def _from_headword(link: Link, language: str) -> Link | None:
    """Return a link with the headword on its left and a gloss on its right, if it joins two such."""
    if link.right.word.language == language:
        link = link._replace(left=link.right, right=link.left, gloss=link.left.word.form)
    if link.left.word.language != language or link.right.word.language == language:
        return None
    return link if link.gloss else link._replace(gloss=link.right.word.form)
