"""CLDF dictionaries and word lists: CSV tables, and a JSON file that says what their columns hold."""

import csv
import logging
import math
import posixpath
import re
import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.tokens import tokenise
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.formats import Head
from tiad_rdf.sources.jsonl import Record, from_records
from tiad_rdf.sources.links import LinkMaker, language_and_tag, reader
from tiad_rdf.sources.locate import Listing, Source, on_disk

_log = logging.getLogger(__name__)

_NEEDED = ("EntryTable", "SenseTable", "FormTable", "LanguageTable", "ParameterTable")
_OTHER_GLOSS = "alt_translation"
"""How Dictionaria's names start for the columns of further gloss languages, which have no CLDF term."""
_RAREST = 1e-9
"""The frequency that is assumed for a word that wordfreq lacks."""

_Row = dict[str, str]
"""A row's cells, by the CLDF terms for their columns."""


class _Table:
    """A table as the metadata describes it."""

    def __init__(self, description: Record, dialect: Record) -> None:
        self.path = posixpath.normpath(description["url"])
        dialect = dialect | (description.get("dialect") or {})
        self.delimiter: str = dialect.get("delimiter", ",").replace("\\t", "\t")[0]
        self.has_header = bool(dialect.get("header", True))
        columns: list[Record] = description["tableSchema"]["columns"]
        self.columns = [column for column in columns if not column.get("virtual")]
        self.roles = list(map(_role, self.columns))
        self.titles = [{str(column.get("name")), *_texts(column.get("titles"))} for column in self.columns]

    def column(self, role: str) -> Record:
        return self.columns[self.roles.index(role)] if role in self.roles else {}


class _Dataset:
    """What the metadata file says."""

    def __init__(self, metadata: Record) -> None:
        tables = metadata["tables"]
        self.paths = [posixpath.normpath(table["url"]) for table in tables]
        self.tables: dict[str, _Table] = {}
        for table in tables:
            kind = _term(table.get("dc:conformsTo"))
            if kind in _NEEDED:
                self.tables[kind] = _Table(table, metadata.get("dialect") or {})
        self.name = str(metadata.get("rdf:ID") or "")
        notice = " ".join(_texts(metadata.get("dc:license")))
        self.license = find_license(notice)
        credits = (
            _texts(metadata.get(key)) for key in ("dc:bibliographicCitation", "dc:creator", "dc:title")
        )
        self.credit = credit_line([] if self.license else [notice], next(filter(None, credits), []))
        contexts = metadata["@context"] if isinstance(metadata.get("@context"), list) else []
        languages = (context.get("@language", "") for context in contexts if isinstance(context, dict))
        self.language = str(next(languages, ""))
        """That of the metadata's own text."""

    @classmethod
    def at(cls, file: InputFile) -> "_Dataset":
        return next(from_records(file, "CLDF metadata", lambda record: [cls(record)]))


def claim_datasets(listing: Listing) -> list[Source]:
    """Take each metadata file with its tables, which would be misread one by one."""
    sources, claimed = [], set()
    for path, source in listing.items():
        if path.name.lower().endswith("metadata.json") and Head(source.files[0]).kind() == "cldf":
            dataset = _Dataset.at(source.files[0])
            needed = [path.parent / name for table in dataset.tables.values() for name in _names(table.path)]
            if dataset.tables.keys() & {"EntryTable", "FormTable"}:
                sources.append(
                    _with_tables(source, dataset, [listing[each] for each in needed if each in listing])
                )
            claimed |= {path, *(path.parent / name for table in dataset.paths for name in _names(table))}
            # A dataset's repository keeps the tables that it was made from beside the folder cldf.
            if path.parent.name == "cldf":
                beside = {path.parent.with_name(name) for name in ("raw", "etc")}
                claimed |= {each for each in listing if beside.intersection(each.parents)}
    for path in claimed & listing.keys():
        del listing[path]
    return sources


def add_tables(sources: list[Source]) -> list[Source]:
    """Give each metadata file that the user named the tables that lie in its folder."""
    completed = []
    for source in sources:
        if source.named and Path(source.origin).is_file():
            dataset, folder = _Dataset.at(source.files[0]), Path(source.files[0].label).parent
            paths = [folder / name for table in dataset.tables.values() for name in _names(table.path)]
            source = _with_tables(source, dataset, [on_disk(path) for path in paths if path.is_file()])
        completed.append(source)
    return completed


@reader
def read_cldf(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    dataset = _Dataset.at(files[0])
    maker.findings.license, maker.findings.credit = dataset.license, dataset.credit
    rows = {kind: _rows(table, files) for kind, table in dataset.tables.items()}
    if len(files) <= len(rows):  # A word list can do without its concepts' names.
        rows.pop("ParameterTable", None)
    codes = {row.get("id", ""): row.get("iso639P3code") or "mis" for row in rows.get("LanguageTable", ())}
    if {"EntryTable", "SenseTable"} <= rows.keys():
        yield from _dictionary(files[0], dataset, rows, codes, maker)
    elif "FormTable" in rows:
        yield from _word_list(dataset, rows, codes, maker)
    else:
        raise TiadError(f"{files[0].label} is CLDF, but neither a dictionary nor a word list.")


def _word_list(
    dataset: _Dataset, rows: Mapping[str, Iterator[_Row]], codes: Mapping[str, str], maker: LinkMaker
) -> Iterator[Link]:
    """Keep each concept with its forms, and yield its name as a gloss of each."""
    forms: dict[str, list[Entry]] = {}
    separator = str(dataset.tables["FormTable"].column("parameterReference").get("separator") or "\n")
    for row in rows["FormTable"]:
        local_code = row.get("languageReference", "")
        entry = maker.entry(row.get("form", ""), codes.get(local_code, "mis") if codes else local_code)
        for key in row.get("parameterReference", "").split(separator):
            if entry and key:
                forms.setdefault(key, []).append(entry)
    names = {row.get("id", ""): row.get("name", "") for row in rows.get("ParameterTable", ())}
    # The concepts' names are a word list's one way to a big language, unless it holds that language.
    language = language_and_tag(dataset.language)[0] or "en"
    needs_names = all(entry.word.language != language for entries in forms.values() for entry in entries)
    for key, entries in forms.items():
        name = maker.entry(names[key], language) if needs_names and key in names else None
        terms = maker.terms_in(name) if name else []
        maker.add_concept(key, entries + terms, names.get(key, ""))
        for entry in filter(maker.is_wanted, entries if name and maker.is_wanted(name) else ()):
            yield from maker.links([entry], [name], key, glosses=True)


def _dictionary(
    file: InputFile,
    dataset: _Dataset,
    rows: Mapping[str, Iterator[_Row]],
    codes: Mapping[str, str],
    maker: LinkMaker,
) -> Iterator[Link]:
    entries = {row.get("id"): row for row in rows["EntryTable"]}
    senses = list(rows["SenseTable"])
    source = _headwords_language(file, entries.values(), codes) or next(iter(maker.languages), "")
    column, target = _gloss_column(file, dataset, senses, source, maker)
    for sense in senses:
        entry = entries.get(sense.get("entryReference"))
        if entry is None:
            maker.skipped["senses with no entry"] += 1
            continue
        label = entry.get("partOfSpeech", "")
        for pos in maker.parts_of_speech([label]) or ("",):
            headword = maker.entry(entry.get("headword", ""), source, pos, label_gender(label))
            gloss = maker.entry(sense.get(column, ""), target, pos)
            yield from maker.links([headword], [gloss], sense.get("id", ""), glosses=True)


def _headwords_language(file: InputFile, entries: Iterable[_Row], codes: Mapping[str, str]) -> str:
    local_codes = {entry.get("languageReference", "") for entry in entries}
    languages = {codes.get(code, "") for code in local_codes} if codes else local_codes
    if len(languages) > 1:
        raise TiadError(
            f"{file.label}: its headwords are in {len(languages)} languages. Keep one in each dataset."
        )
    return language_and_tag(min(languages, default=""))[0]


def _gloss_column(
    file: InputFile, dataset: _Dataset, senses: Sequence[_Row], source: str, maker: LinkMaker
) -> tuple[str, str]:
    """Return the column of the senses to read, and its language. Few datasets state that language."""
    table = dataset.tables["SenseTable"]
    columns = ["description", *(role for role in table.roles if role.startswith(_OTHER_GLOSS))]
    stated = {column: str(table.column(column).get("lang") or "") for column in columns}
    given = [language for language in maker.languages if language != source]
    asked = given[0] if len(given) == 1 else ""
    for column, tag in stated.items():
        if asked and language_and_tag(tag)[0] == asked:
            return column, tag
    unstated = [column for column in columns if not stated[column]]
    usual = language_and_tag(dataset.language)[0]
    if asked and unstated and len(columns) > 1 and (asked != usual or stated["description"]):
        return _column_in(asked, unstated, senses, file), asked
    if stated["description"] or asked:
        return "description", stated["description"] or asked
    if source and usual and not maker.wanted:
        _log.warning(
            "%s does not state the language of its descriptions. They are read as %s, like its metadata. "
            "If that is wrong, add --languages %s LANG.",
            *(file.label, language_name(usual), source),
        )
    return "description", usual


def _column_in(language: str, columns: Sequence[str], senses: Sequence[_Row], file: InputFile) -> str:
    """Return the column whose words are the commonest in a language."""
    import wordfreq

    if len(columns) == 1:
        return columns[0]
    if language not in wordfreq.available_languages():
        raise TiadError(
            f"{file.label} does not say whether {' or '.join(columns)} holds {language_name(language)}. "
            f'Add "lang": "{language}" to that column there.'
        )
    frequencies = wordfreq.get_frequency_dict(language)

    def commonness(column: str) -> float:
        tokens = [token for sense in senses for token in tokenise(sense.get(column, ""), language)]
        logarithms = [math.log(frequencies.get(token, _RAREST)) for token in tokens]
        return statistics.fmean(logarithms or [-math.inf])

    return max(columns, key=commonness)


def _rows(table: _Table, files: Sequence[InputFile]) -> Iterator[_Row]:
    names = [PurePosixPath(name).name for name in _names(table.path)]
    metadata, *table_files = files
    file = next((file for file in table_files if file.name in names), None)
    if file is None:
        raise TiadError(
            f"{metadata.label} needs its table {table.path}. Give the whole dataset's folder or archive."
        )
    file = file.zip_members()[0] if file.suffix == ".zip" and file.zip_members() else file
    lines = csv.reader(file.lines(), delimiter=table.delimiter, strict=True)
    try:
        roles = table.roles
        if table.has_header:
            known = {
                title: role for titles, role in zip(table.titles, roles, strict=True) for title in titles
            }
            roles = [known.get(cell.strip(), "") for cell in next(lines, [])]
            missing = {"id", "form", "headword", "description"}.intersection(table.roles).difference(roles)
            if missing:
                raise csv.Error(f"it lacks the column {table.column(min(missing)).get('name')}")
        for cells in (cells for cells in lines if any(cells)):
            if len(cells) != len(roles):
                raise csv.Error(f"it has {len(cells)} cells, not {len(roles)}")
            yield {role: cell.strip() for role, cell in zip(roles, cells, strict=True) if role}
    except csv.Error as error:
        raise TiadError(
            f"{file.label}, line {lines.line_num}: not as {metadata.name} describes it ({error}). "
            "Correct it, or copy the dataset again."
        ) from error


def _with_tables(source: Source, dataset: _Dataset, tables: list[Source]) -> Source:
    folders = [name for name in PurePosixPath(source.origin).parent.parts if name != "cldf"]
    name = dataset.name or (folders[-1] if folders else source.name)
    return replace(source, name=name, kind="cldf", files=(*source.files, *(each.files[0] for each in tables)))


def _names(path: str) -> list[str]:
    """Return the names that a table may have, since large ones are zipped. None leads out of the folder."""
    return [] if path.startswith(("/", "..")) or re.search(r"[:\\\0]", path) else [path, f"{path}.zip"]


def _role(column: Record) -> str:
    name = str(column.get("name"))
    return _term(column.get("propertyUrl")) or (name if name.startswith(_OTHER_GLOSS) else "")


def _term(address: str | None) -> str:
    return address.rpartition("#")[2] if address and "cldf.clld.org" in address else ""


def _texts(value: object) -> list[str]:
    """Return the strings in a JSON-LD value, which may be one, a list, or a map by language."""
    if isinstance(value, dict | list):
        return [
            text for each in (value.values() if isinstance(value, dict) else value) for text in _texts(each)
        ]
    return [value] if isinstance(value, str) else []
