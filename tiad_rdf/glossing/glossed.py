"""`gloss`: read a user's file, infer, and write the run into the file."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.files.outputs import check_writable, write_whole
from tiad_rdf.glossing import earlier
from tiad_rdf.glossing.additions import Placement
from tiad_rdf.glossing.reading import Lexicon
from tiad_rdf.inference.pipeline import infer
from tiad_rdf.loading.dictionaries import ParsedFile
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.normal import normal_language
from tiad_rdf.model.words import Word
from tiad_rdf.open_store import Store, Wishes, with_parsed
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.sources.locate import Source
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.writers.credits import credits_of
from tiad_rdf.writers.result import Result


@dataclass(frozen=True, kw_only=True)
class Glossed:
    """A dictionary with glosses in one more language, and a report on them."""

    content: bytes = field(repr=False)
    """The whole file, in its own format."""
    senses: int
    """The number of senses that have a gloss in any language."""
    added: int
    kept: int
    """The number of senses that already had a gloss in the new language, and were left alone."""
    missing: Sequence[tuple[Word, str]] = field(repr=False)
    """The headword of each other sense, with the reason."""
    result: Result = field(repr=False)
    """The run that the new glosses come from."""
    _file: InputFile = field(repr=False)
    _options: ReadOptions = field(repr=False)
    _placement: Placement = field(repr=False)

    def write(self, path: StrPath, *, replace: bool = False) -> None:
        """Write the dictionary, whole or not at all.

        What a person has corrected in an earlier output at that path is kept, unless you ask to `replace` it.
        """
        path = Path(path)
        check_writable(path)
        content = self.content
        if not replace and earlier.may_hold_work(path):
            content = earlier.merged(path, self._file.plain_name, self._options, self._placement)
        with write_whole(path) as file:
            file.write(content)
        output_digest = earlier.digest_of_file(path) if content == self.content else ""
        earlier.Receipt(earlier.digest_of_text(self._placement.lexicon), output_digest).keep_for(path)


def gloss(
    path: StrPath,
    store: Store | None = None,
    *,
    target: str,
    source: str | None = None,
    top: int = 3,
    threshold: float | None = None,
    languages: Sequence[str] | None = None,
    columns: str | Sequence[str] | None = None,
    split: bool | None = None,
    pivots: Iterable[str] = (),
    scorer: ScorerLike = DEFAULT_SCORER,
    bundled: bool | None = None,
    inventory: bool | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
) -> Glossed:
    """Return a LIFT, TEI or Toolbox file, or a table, with each sense glossed in the `target` language.

    `store` has any other dictionaries, and its verdicts are followed. `source` is the headwords' language.
    A sense gets its `top` translations that reach the `threshold`; with none given, it also gets its best
    guess unless that is a wild one. The other arguments are those of `Store.from_sources` and `infer`.
    """
    file = InputFile.at(path)
    options = ReadOptions.given(languages, columns, split, source)
    lexicon = Lexicon.read(file, options)
    _check_target(lexicon, target, file.label)
    name = PurePosixPath(file.plain_name).stem
    as_source = Source(name, lexicon.kind, (file,), str(Path(path).resolve()))
    parsed = ParsedFile(as_source, lexicon.links, lexicon.findings)
    sources = with_parsed(store, parsed, Wishes(bundled, inventory))
    result = infer(
        sources,
        source=lexicon.language,
        target=target,
        top=top,
        threshold=threshold,
        pivots=pivots,
        scorer=scorer,
        llm=llm,
        llm_model=llm_model,
    )
    placement = Placement(lexicon, result, _credit(result, as_source))
    additions = placement.additions()
    senses = len(lexicon.findings.slots)
    added = sum(bool(rows) for rows in additions.rows.values())
    missing = list(placement.missing())
    return Glossed(
        content=lexicon.document.glossed(additions),
        senses=senses,
        added=added,
        kept=senses - added - len(missing),
        missing=missing,
        result=result,
        _file=file,
        _options=options,
        _placement=placement,
    )


def _check_target(lexicon: Lexicon, target: str, label: str) -> None:
    languages = {gloss.language for sense in lexicon.findings.senses for gloss in sense.glosses}
    if languages == {normal_language(target)}:
        name = language_name(languages.pop())
        raise TiadError(f"The glosses of {label} are in {name} already. Give --to the language to add.")


def _credit(result: Result, file: Source) -> str:
    """Name all that gave evidence, but for the user's file itself."""
    others = tuple(used for used in result.inputs if used.digest != file.digest)
    return " ".join(map(str, credits_of(dataclasses.replace(result, inputs=others))))
