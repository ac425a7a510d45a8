"""The commands that add to a dictionary in its own format: gloss and bidix."""

import logging
import sys
from pathlib import Path
from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli import options as shared
from tiad_rdf.cli.options import check_outputs, missing_option, picked, report_missing, source_options
from tiad_rdf.runtime.wording import counted, some

_log = logging.getLogger(__name__)

_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@click.argument("file")
@click.option("--to", "target", metavar="LANG", required=True, help="The language to add, such as fr.")
@click.option("-o", "--output", metavar="FILE", required=True, help="The new file, in the same format.")
@click.option("--from", "source", metavar="LANG", help="The headwords' language. [default: as FILE says]")
@click.option("--top", metavar="N", type=int, default=3, show_default=True, help="Glosses for one sense.")
@click.option("--replace", is_flag=True, help="Overwrite an output that holds a person's work.")
@missing_option
@shared.scoring_options
@shared.llm_options
@source_options
def gloss(file: str, output: str, missing: str | None, replace: bool, **options: Any) -> None:
    """Add glosses in one more language to a LIFT, TEI or Toolbox file, or to a table.

    A SOURCE is another dictionary, or a store whose verdicts are followed. Where the sources do not lead to
    the new language, the sense inventory is used. Corrections in an earlier output are kept.

    \b
    Example:
      tiad-rdf gloss Sena.lift --to fr -o Sena-fr.lift
    """
    from tiad_rdf.files.inputs import InputFile
    from tiad_rdf.files.outputs import format_suffix

    suffix = InputFile.at(file).suffix
    if format_suffix(output) != suffix:
        raise click.UsageError(f"The new file has the format of FILE. End its name in {suffix}.")
    check_outputs(output, missing)
    places = shared.places_from(options)
    made = tiad_rdf.gloss(
        file,
        tiad_rdf.Store.from_sources(*places) if places else None,
        scorer=shared.scorer_from(options),
        **picked(options, *shared.READ_SETTINGS),
        **picked(options, "source", "target", "top", "threshold", "pivots", "llm", "llm_model"),
    )
    check_outputs(output, missing)
    made.write(output, replace=replace)
    share = report_missing(made.added + made.kept, made.missing, "sense", missing)
    kept = f" Of those, {made.kept:,} already had one." if made.kept else ""
    click.echo(f"{output}: {share}{kept}")


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="FILE", help="Write .csv, .tsv or .xlsx. [default: TSV on stdout]")
@shared.headwords_option
@source_options
def check(file: str, output: str | None, **options: Any) -> None:
    """List a dictionary's doubtful translations, the most doubtful first.

    FILE is in any format that a SOURCE may have, and is never evidence for itself. A SOURCE is another
    dictionary to compare it with.

    \b
    Example:
      tiad-rdf check apertium-eng-spa.eng-spa.dix -o findings.csv
    """
    from tiad_rdf.writers.tables import write_rows

    check_outputs(output)
    places = shared.places_from(options)
    others = tiad_rdf.Store.from_sources(*places) if places else None
    found = tiad_rdf.check(
        file, others, source=options["headwords"], **picked(options, *shared.READ_SETTINGS)
    )
    if output:
        found.write(output)
    else:
        write_rows(found.rows(), sys.stdout.buffer, ".tsv")
    _log.info("%s of %s are doubtful.", f"{len(found):,}", counted(found.translations, "translation"))


@click.command()
@shared.pair_options
@click.option("-o", "--output", metavar="FILE.dix", required=True, help="Write the bidix here.")
@click.option("--extend", metavar="FILE.dix", type=_FILE, help="Copy this bidix, and add what it lacks.")
@click.option(
    "--analyser",
    "analysers",
    metavar="LANG FILE",
    multiple=True,
    type=(str, _FILE),
    help="Keep only the words that this compiled analyser knows, with its tags. Give one for each language.",
)
@click.option(
    "--unknown",
    metavar="FILE",
    help="List the words that the analysers lack here. [default: FILE.unknown.tsv]",
)
@missing_option
@shared.filter_options
@shared.scoring_options
@source_options
def bidix(output: str, **options: Any) -> None:
    """Write or extend the bilingual dictionary of an Apertium pair.

    A SOURCE is a .dix, a pair's folder, or any other source. With none, the bundled dictionaries are used.

    \b
    Example:
      tiad-rdf bidix --from pt --to gl --extend apertium-pt-gl.pt-gl.dix -o new.dix \\
          --analyser pt pt-gl.automorf.bin --analyser gl gl-pt.automorf.bin
    """
    from tiad_rdf.apertium.building import check_dix_name
    from tiad_rdf.files.inputs import protect

    analysers, unknown = dict(options["analysers"]), options["unknown"]
    if len(analysers) < len(options["analysers"]):
        raise click.UsageError("Give at most one --analyser for each language.")
    if unknown and not analysers:
        raise click.UsageError("--unknown lists the words that an analyser lacks, so it needs --analyser.")
    if analysers and not unknown:
        unknown = str(Path(output).with_name(f"{Path(output).name.rpartition('.')[0]}.unknown.tsv"))
    for path in filter(None, (options["extend"], *analysers.values())):
        protect(Path(path))

    check_dix_name(output)
    check_outputs(output, unknown, options["missing"])
    asked = shared.filters_from(options) | picked(
        options, "source", "target", "extend", "pivots", "threshold"
    )
    made = tiad_rdf.bidix(
        scorer=shared.scorer_from(options), store=shared.store_from(options), analysers=analysers, **asked
    )
    check_outputs(output, unknown, options["missing"])
    made.write(output)
    if unknown:
        made.write_unknown(unknown)
    _report(made, output, unknown)
    click.echo(report_missing(made.words, made.missing.items(), "headword", options["missing"]))


def _report(made: "tiad_rdf.Bidix", output: str, unknown: str | None) -> None:
    click.echo(f"Added {made.entries:,} entries for {made.translations:,} translations, now in {output}.")
    groups = {'Written with i="yes", to check': made.unsettled, "Left out": made.left_out}
    for title, reasons in groups.items():
        if reasons:
            click.echo(f"{title}: {sum(reasons.values()):,} translations.")
            for reason, count in reasons.items():
                click.echo(f"{count:>9,}  {reason}")
    if made.unknown:
        click.echo(f"The analysers lack {len(made.unknown):,} words, which are listed in {unknown}:")
        click.echo(f"  {some([f'{word.form} ({word.language})' for word in made.unknown], 10)}")
