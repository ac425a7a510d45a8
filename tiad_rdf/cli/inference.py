"""The commands that infer: infer, complete, submit and explain."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli import options as shared
from tiad_rdf.cli.options import picked, scorer_from, scoring_options, source_options, store_from
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.runtime.wording import aligned, counted
from tiad_rdf.writers import WRITABLE

_log = logging.getLogger(__name__)


@click.command()
@shared.pair_options
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help=f"Write {WRITABLE}. Repeatable. [default: TSV on stdout]",
)
@click.option("--save", is_flag=True, help="Save the run into the store that is the SOURCE.")
@click.option("--name", metavar="TEXT", help="Tell the run from others of its pair. [default: the scorer's]")
@click.option("--only-new", is_flag=True, help="Drop the pairs that a direct dictionary already holds.")
@shared.missing_option
@shared.filter_options
@scoring_options
@shared.llm_options
@click.option(
    "--paths",
    metavar="FILE.rq",
    help="Take the candidates from this SPARQL query, which selects ?source, ?target and perhaps ?pivot.",
)
@click.option(
    "--scores", metavar="FILE", help="Take the rows of another system's scored table, to save or convert."
)
@click.option(
    "--base-iri", metavar="IRI", help="Mint the IRIs of RDF files under this. [default: the store's]"
)
@click.option("--title", metavar="TEXT", help="The dictionary's title.")
@click.option("--publisher", metavar="TEXT", help="Its publisher: a name or an IRI.")
@click.option("--license", metavar="ID", help="Its licence: an SPDX identifier or an IRI.")
@source_options
@without_collector()
def infer(source: str, target: str, outputs: tuple[str, ...], save: bool, **options: Any) -> None:
    """Infer the dictionary from one language to another.

    A SOURCE is a file, folder, archive, URL or store. With none, the bundled data is used.

    \b
    Example:
      tiad-rdf infer apertium-rdf/ --from en --to fr -o en-fr.tsv -o en-fr.ttl
    """
    from tiad_rdf.files.outputs import format_suffix
    from tiad_rdf.inference.path_queries import PathQuery
    from tiad_rdf.rdf import iris, licenses
    from tiad_rdf.rdf.turtle import SYNTAXES
    from tiad_rdf.writers import writer_for
    from tiad_rdf.writers.tables import write_tsv

    # Every mistake that can be found now is, before the long work.
    files = list(dict.fromkeys(path for path in outputs if path != "-"))
    shared.check_outputs(*files, options["missing"])
    for path in files:
        writer_for(path)
    if save:
        shared.check_saving(options)
    base_iri = options["base_iri"] and iris.normal_base(options["base_iri"])
    license = options["license"] and licenses.license_iri(options["license"])
    asked = shared.filters_from(options)
    asked |= picked(options, "pivots", "threshold", "only_new", "name", "paths", "scores", "llm", "llm_model")
    if options["scores"] is None:
        asked["scorer"] = scorer_from(options)
    elif any(map(shared.was_given, ("scorer", "pivots", "paths", *shared.SCORER_SETTINGS))):
        raise click.UsageError(
            "--scores brings its own pairs and scores. Give it no scorer, pivots or paths."
        )
    if options["paths"] is not None:
        asked["paths"] = PathQuery.given(options["paths"])

    nearby = "scorer" in asked and not asked["scorer"].whole_graph and options["paths"] is None
    store = shared.store_for(options, source, target, (source, target) if nearby else None)
    result = tiad_rdf.infer(store, source=source, target=target, **asked).described(
        title=options["title"], publisher=options["publisher"], license=license, base_iri=base_iri
    )
    shared.check_outputs(*files, options["missing"])
    if "-" in outputs or not (outputs or save):
        write_tsv(result, sys.stdout.buffer)
    for path in files:
        result.write(path)
    if save:
        if result.base_iri != store.base_iri:
            _log.warning("The saved run keeps the store's base IRI, %s. `publish` moves it.", store.base_iri)
        store.add(result)
    if not base_iri and result.base_iri == iris.DEFAULT_BASE and SYNTAXES.keys() & map(format_suffix, files):
        _log.info("New IRIs start with %s. To publish them, give your own with --base-iri.", result.base_iri)
    places = [*files, *([f"the store, as {result.key}"] if save else [])]
    where = f", now in {' and '.join(places)}" if places else ""
    done = len({row.source for row in result})
    share = shared.report_missing(done, result.untranslated().items(), "headword", options["missing"])
    size = counted(len(result), "translation")
    _log.info("Inferred %s from %s to %s%s. %s", size, result.source, result.target, where, share)


@click.command()
@click.option("-o", "--output", "folder", metavar="DIR", help="Write each dictionary here, as en-fr.tsv.")
@click.option("--save", is_flag=True, help="Save each as a run into the store that is the SOURCE.")
@click.option(
    "--language",
    "among",
    metavar="LANG",
    multiple=True,
    help="Only the pairs among these languages, or with this one if it is alone. Repeatable.",
)
@click.option("--name", metavar="TEXT", help="The name of the saved runs. [default: the scorer's]")
@click.option("--replace", is_flag=True, help="Overwrite files that were edited, or that it did not make.")
@shared.worker_options
@click.option("--json", "as_json", is_flag=True, help="Print the closing table as a JSON list.")
@shared.filter_options
@scoring_options
@source_options
def complete(folder: str | None, save: bool, among: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Infer every dictionary that the sources lack.

    After an interruption, the same command takes up where it stopped.

    \b
    Example:
      tiad-rdf complete apertium-rdf/ -o dictionaries/
    """
    from tiad_rdf.inference.request import languages_in

    if folder is None and not save:
        raise click.UsageError("The dictionaries need somewhere to go. Give -o DIR, or --save with a store.")
    if save:
        shared.check_saving(options)
    among = languages_in(tag for tags in among for tag in tags.split(","))
    scorer, asked = scorer_from(options), shared.filters_from(options)
    asked |= picked(options, "pivots", "threshold", "name", "workers", "scheduler", "replace")

    store = store_from(options, among if among[1:] and not scorer.whole_graph else None)
    report = tiad_rdf.complete(store, folder, save=save, languages=among, scorer=scorer, **asked)
    if as_json:
        click.echo(json.dumps([pair._asdict() for pair in report], indent=2))
    elif report:
        click.echo("\n".join(_completions(report)))
    if failed := [f"{pair.source}-{pair.target}" for pair in report if pair.error]:
        raise click.ClickException(
            f"{len(failed)} of the {len(report)} dictionaries failed: {', '.join(failed)}. "
            "The warnings above say why."
        )


def _completions(report: list["tiad_rdf.Completion"]) -> list[str]:
    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.2f}"

    rows = [["pair", "translations", "source words", "mean confidence", "expected precision"]]
    for pair in report:
        shares = map(share, (pair.mean_confidence, pair.expected_precision))
        cells = ["failed"] if pair.error else [f"{pair.size:,}", f"{pair.words:,}", *shares]
        rows.append([f"{pair.source}-{pair.target}", *cells])
    lines = [aligned([*rows, ["all", f"{sum(pair.size for pair in report):,}"]], names=1)]
    if any(pair.size and pair.expected_precision is None for pair in report):
        lines.append("This scorer's confidences are not probabilities, so they predict no precision.")
    return lines


@click.command()
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="The folder for the six files.")
@scoring_options
@source_options
def submit(folder: str, pivots: tuple[str, ...], **options: Any) -> None:
    """Write the six files of a TIAD submission.

    They hold the dictionaries between English, French and Portuguese, in both directions.

    \b
    Example:
      tiad-rdf submit apertium-rdf/ -o submission/
    """
    from tiad_rdf.inference import submission

    scorer = scorer_from(options)
    store = store_from(options, None if scorer.whole_graph else submission.TIAD_LANGUAGES)
    files = submission.submit(store, folder, pivots=pivots, scorer=scorer, threshold=options["threshold"])
    _log.info("Wrote %s in %s.", ", ".join(path.name for path in files), folder)


_VERDICTS = {None: "", True: "accepted in review", False: "rejected in review"}


@click.command()
@click.option("--word", metavar="TEXT", required=True, help="The word, in the source language.")
@shared.pair_options
@click.option("--pos", metavar="NAME", help="Only this part of speech, such as noun.")
@shared.pivot_option
@shared.corpus_option
@shared.evidence_options
@shared.llm_options
@source_options
@without_collector()
def explain(word: str, source: str, target: str, **options: Any) -> None:
    """Show a word's candidate translations, with the evidence for each.

    The first word ranks the whole language pair. A store keeps that work, so later words are quick.

    \b
    Example:
      tiad-rdf explain --word bench --from en --to fr
    """
    asked = picked(
        options, "pos", "pivots", "corpus", "no_corpus", "llm", "llm_model", *shared.EVIDENCE_SETTINGS
    )
    store = shared.store_for(options, source, target)
    found = tiad_rdf.explain(store, word, source=source, target=target, **asked)
    blocks = [
        "\n".join(_block(headword, list(candidates)))
        for headword, candidates in groupby(found, lambda candidate: candidate.translation.source)
    ]
    click.echo("\n\n".join(blocks) or f"{word} has no candidate in {target}: no path leads there from it.")


def _block(headword: "tiad_rdf.Word", candidates: list["tiad_rdf.Candidate"]) -> Iterator[str]:
    yield f"{headword.form} ({', '.join(filter(None, (headword.pos, headword.language)))})"
    for sense, of_sense in groupby(candidates, lambda candidate: candidate.translation.source_sense):
        if sense:
            yield f"\nSense {sense.number}: {' / '.join(gloss.text for gloss in sense.glosses)}"
        for candidate in of_sense:
            yield from _candidate_lines(candidate)
    rivals = {pivot: senses for candidate in candidates for pivot, senses in candidate.rival_senses.items()}
    for pivot, senses in rivals.items():
        yield f"\n  Rival senses of the pivot {_tagged([pivot])[0]}:"
        yield from (f"    - {', '.join(_tagged(words))}" for words in senses)


def _candidate_lines(candidate: "tiad_rdf.Candidate") -> Iterator[str]:
    from tiad_rdf.writers.credits import proposal

    row = candidate.translation
    notes = [
        "kept" if candidate.kept else "dropped",
        "" if row.sense is None or row.source_sense else f"sense {row.sense + 1}",
        "in the direct dictionary" if row.known else "",
        "added in review" if candidate.added else _VERDICTS[candidate.verdict],
        "preferred" if candidate.preferred else "",
    ]
    scores = ", ".join(f"{name} {value:.3f}" for name, value in candidate.scores.items())
    yield f"\n  {row.target.form}: {scores or 'no score'} ({'; '.join(filter(None, notes))})"
    for path in row.paths:
        yield f"    path: {' → '.join((row.source.form, *_tagged(path), row.target.form))}"
    if row.concept:
        yield f"    concept: {row.concept.definition or row.concept.key} ({row.concept.source})"
    if row.proposed_by:
        yield f"    {proposal(row)}"
    elif scores and not row.is_supported:
        yield "    no path: proposed by spelling, or by evidence from outside the graph"
    if candidate.topics:
        yield f"    shared topics: {', '.join(map(_topic, candidate.topics))}"


def _topic(topic: "tiad_rdf.SharedTopic") -> str:
    name = f"{topic.label} in {topic.corpus}" if topic.corpus else topic.label
    return f"{name} {topic.weight:.2f}"


def _tagged(words: Iterable["tiad_rdf.Word"]) -> list[str]:
    return [f"{word.form} ({word.language})" for word in words]
