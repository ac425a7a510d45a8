"""tiad-rdf bidix"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.options import (
    filter_options,
    filters_from,
    pair_options,
    scorer_from,
    scoring_options,
    source_options,
    store_from,
)

if TYPE_CHECKING:
    from tiad_rdf.apertium.building import Bidix

_SHOWN = 10
_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@pair_options
@click.option("-o", "--output", required=True, metavar="FILE.dix", help="Write the bidix here.")
@click.option("--extend", type=_FILE, metavar="FILE.dix", help="Copy this bidix, and add what it lacks.")
@click.option(
    "--analyser",
    "analysers",
    type=(str, _FILE),
    multiple=True,
    metavar="LANG FILE",
    help="Keep only the words that this compiled analyser knows, with its tags. Give one for each language.",
)
@click.option(
    "--unknown",
    metavar="FILE",
    help="List the words that the analysers lack here. [default: FILE.unknown.tsv]",
)
@filter_options
@scoring_options
@source_options
def bidix(source: str, target: str, output: str, extend: str | None, **options: Any) -> None:
    """Write or extend the bilingual dictionary of an Apertium pair.

    A SOURCE is a .dix, a pair's folder, or any other source. With none, the bundled dictionaries are used.

    \b
    Example:
      tiad-rdf bidix --from pt --to gl --extend apertium-pt-gl.pt-gl.dix -o new.dix \\
          --analyser pt pt-gl.automorf.bin --analyser gl gl-pt.automorf.bin
    """
    from tiad_rdf.apertium import building
    from tiad_rdf.apertium.building import check_dix_name
    from tiad_rdf.files.inputs import protect
    from tiad_rdf.files.outputs import check_writable

    analysers, unknown = dict(options["analysers"]), options["unknown"]
    if len(analysers) < len(options["analysers"]):
        raise click.UsageError("Give at most one --analyser for each language.")
    if unknown and not analysers:
        raise click.UsageError("--unknown lists the words that an analyser lacks, so it needs --analyser.")
    if analysers and not unknown:
        unknown = str(Path(output).with_name(f"{Path(output).name.rpartition('.')[0]}.unknown.tsv"))
    if unknown and Path(unknown).resolve() == Path(output).resolve():
        raise click.UsageError("--unknown and --output name the same file. Give two.")
    for path in filter(None, (extend, *analysers.values())):
        protect(Path(path))

    def check_outputs() -> None:
        check_dix_name(output)
        if unknown:
            check_writable(unknown)

    check_outputs()
    asked = filters_from(options) | {name: options[name] for name in ("pivots", "threshold")}
    scorer = scorer_from(options)
    made = building.bidix(
        store_from(options),
        source=source,
        target=target,
        extend=extend,
        analysers=analysers,
        scorer=scorer,
        **asked,
    )
    check_outputs()  # Only now is it known which files were read.
    made.write(output)
    if unknown:
        made.write_unknown(unknown)
    _report(made, output, unknown)


def _report(made: "Bidix", output: str, unknown: str | None) -> None:
    click.echo(f"Added {made.entries:,} entries for {made.translations:,} translations, now in {output}.")
    groups = {'Written with i="yes", to check': made.unsettled, "Left out": made.left_out}
    for title, reasons in groups.items():
        if reasons:
            click.echo(f"{title}: {sum(reasons.values()):,} translations.")
            for reason, count in reasons.items():
                click.echo(f"{count:>9,}  {reason}")
    if made.unknown:
        click.echo(f"The analysers lack {len(made.unknown):,} words, which are listed in {unknown}:")
        shown = [f"{word.form} ({word.language})" for word in list(made.unknown)[:_SHOWN]]
        click.echo(f"  {', '.join(shown)}{' and more' if len(made.unknown) > _SHOWN else ''}")
