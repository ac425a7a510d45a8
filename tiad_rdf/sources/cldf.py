"""CLDF dictionaries and word lists: CSV tables, and a JSON file that says what their columns hold."""

import csv
import logging
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.formats import Head
from tiad_rdf.sources.jsonl import Record, from_records
from tiad_rdf.sources.links import LinkMaker, language_and_tag, reader
from tiad_rdf.sources.locate import Listing, Source, on_disk

_log = logging.getLogger(__name__)

_NEEDED = ("EntryTable", "SenseTable", "FormTable", "LanguageTable", "ParameterTable")


class _Table:
    """A table as the metadata describes it."""

    def __init__(self, description: Record, dialect: Record) -> None:
        self.path = posixpath.normpath(description["url"])
        dialect = dialect | (description.get("dialect") or {})
        self.delimiter: str = dialect.get("delimiter", ",").replace("\\t", "\t")[0]
        self.has_header = bool(dialect.get("header", True))
        self.columns: list[Record] = [
            c for c in description["tableSchema"]["columns"] if not c.get("virtual")
        ]
        self.roles = [_term(column.get("propertyUrl")) for column in self.columns]
        self.titles = [{str(c.get("name")), *_texts(c.get("titles"))} for c in self.columns]

    def column(self, role: str) -> Record:
        return self.columns[self.roles.index(role)] if role in self.roles else {}


class _Dataset:
    """What the metadata file says."""

    def __init__(self, metadata: Record) -> None:
        tables = metadata["tables"]
        self.paths = [posixpath.normpath(table["url"]) for table in tables]
        self.tables = {
            kind: _Table(table, metadata.get("dialect") or {})
            for table in tables
            if (kind := _term(table.get("dc:conformsTo"))) in _NEEDED
        }
        self.name = str(metadata.get("rdf:ID") or "")
        self.license = find_license(" ".join(_texts(metadata.get("dc:license"))))
        credits = (
            _texts(metadata.get(key)) for key in ("dc:bibliographicCitation", "dc:creator", "dc:title")
        )
        self.credit = credit_line(next(filter(None, credits), []))
        contexts = metadata["@context"] if isinstance(metadata.get("@context"), list) else []
        self.language = next((str(c.get("@language", "")) for c in contexts if isinstance(c, dict)), "")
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
        entries = {row.get("id"): row for row in rows["EntryTable"]}
        languages = {
            codes.get(key := row.get("languageReference", ""), "" if codes else key)
            for row in entries.values()
        }
        yield from _dictionary(files[0], dataset, entries, rows["SenseTable"], languages, maker)
    elif "FormTable" in rows:
        concepts: dict[str, list[Entry]] = {}
        separator = dataset.tables["FormTable"].column("parameterReference").get("separator") or "\n"
        for row in rows["FormTable"]:
            key = row.get("languageReference", "")
            if entry := maker.entry(row.get("form", ""), codes.get(key, "mis") if codes else key):
                for concept in filter(None, row.get("parameterReference", "").split(str(separator))):
                    concepts.setdefault(concept, []).append(entry)
        yield from maker.concepts(concepts, files[0].label)
        # The concepts' names are a word list's one way to a big language, unless it holds that language.
        language = language_and_tag(dataset.language)[0] or "en"
        if not any(entry.word.language == language for own in concepts.values() for entry in own):
            for row in rows.get("ParameterTable", ()):
                name = maker.entry(row.get("name", ""), language)
                for entry in concepts.get(row.get("id", ""), ()):
                    yield from maker.links([entry], [name], row["id"], glosses=True)
    else:
        raise TiadError(f"{files[0].label} is CLDF, but neither a dictionary nor a word list.")


def _dictionary(
    file: InputFile,
    dataset: _Dataset,
    entries: dict[str | None, dict[str, str]],
    senses: Iterator[dict[str, str]],
    languages: set[str],
    maker: LinkMaker,
) -> Iterator[Link]:
    if len(languages) > 1:
        raise TiadError(
            f"{file.label}: its headwords are in {len(languages)} languages. Keep one in each dataset."
        )
    source = language_and_tag(min(languages, default=""))[0] or "".join(maker.languages[:1])
    given = [language for language in maker.languages if language != source]
    target = str(dataset.tables["SenseTable"].column("description").get("lang") or "")
    target = target or (given[0] if len(given) == 1 else "")
    if source and not target and (target := language_and_tag(dataset.language)[0]) and not maker.wanted:
        _log.warning(
            "%s does not state the language of its descriptions. They are read as %s, like its metadata. "
            "If that is wrong, add --languages %s LANG.",
            *(file.label, language_name(target), source),
        )
    for sense in senses:
        entry, description = entries.get(sense.get("entryReference")), sense.get("description", "")
        if entry is None:
            maker.skipped["senses with no entry"] += 1
            continue
        label = entry.get("partOfSpeech", "")
        for pos in maker.parts_of_speech([label]) or ("",):
            left = maker.entry(entry.get("headword", ""), source, pos, label_gender(label))
            yield from maker.links(
                [left], [maker.entry(description, target, pos)], sense.get("id", ""), glosses=True
            )


def _rows(table: _Table, files: Sequence[InputFile]) -> Iterator[dict[str, str]]:
    """Yield a table's rows, each by the CLDF terms for its columns."""
    names = [PurePosixPath(name).name for name in _names(table.path)]
    file = next((file for file in files[1:] if file.name in names), None)
    if file is None:
        raise TiadError(
            f"{files[0].label} needs its table {table.path}. Give the whole dataset's folder or archive."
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
            if missing := {"id", "form", "headword", "description"} & {*table.roles} - {*roles}:
                raise csv.Error(f"it lacks the column {table.column(min(missing)).get('name')}")
        for cells in (cells for cells in lines if any(cells)):
            if len(cells) != len(roles):
                raise csv.Error(f"it has {len(cells)} cells, not {len(roles)}")
            yield {role: cell.strip() for role, cell in zip(roles, cells, strict=True) if role}
    except csv.Error as error:
        raise TiadError(
            f"{file.label}, line {lines.line_num}: not as {files[0].name} describes it ({error}). "
            "Correct it, or copy the dataset again."
        ) from error


def _with_tables(source: Source, dataset: _Dataset, tables: list[Source]) -> Source:
    folders = [name for name in PurePosixPath(source.origin).parent.parts if name != "cldf"]
    name = dataset.name or (folders[-1] if folders else source.name)
    return replace(source, name=name, kind="cldf", files=(*source.files, *(each.files[0] for each in tables)))


def _names(path: str) -> list[str]:
    """Return the names that a table may have, since large ones are zipped. None leads out of the folder."""
    return [] if path.startswith(("/", "..")) or re.search(r"[:\\\0]", path) else [path, f"{path}.zip"]


def _term(address: str | None) -> str:
    return address.rpartition("#")[2] if address and "cldf.clld.org" in address else ""


def _texts(value: object) -> list[str]:
    """Return the strings in a JSON-LD value, which may be one, a list, or a map by language."""
    if isinstance(value, dict | list):
        return [
            text for each in (value.values() if isinstance(value, dict) else value) for text in _texts(each)
        ]
    return [value] if isinstance(value, str) else []
