"""tiad-rdf validate"""

import json

import click


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def validate(files: tuple[str, ...], as_json: bool) -> None:
    """Check RDF against the SHACL shapes, or a TIAD file against its format.

    A FILE may be compressed, or be an archive, a submission's folder or a release's. Each problem is printed
    with its line or node. The exit status is 1 unless all of them are warnings.

    \b
    Example:
      tiad-rdf validate en-fr.ttl en-fr.tsv
    """
    from tiad_rdf.publishing import validation
    from tiad_rdf.runtime.wording import counted

    report = validation.validate(*files)
    if as_json:
        problems = [problem._asdict() for problem in report.problems]
        click.echo(
            json.dumps({"valid": report.valid, "checked": report.checked, "problems": problems}, indent=2)
        )
    else:
        warnings = sum(problem.warning for problem in report.problems)
        errors = len(report.problems) - warnings
        tally = [
            counted(number, noun) for number, noun in ((errors, "error"), (warnings, "warning")) if number
        ]
        lines = [
            *map(str, report.problems),
            *(f"Checked {file}: {checked}." for file, checked in report.checked.items()),
            f"{'Valid' if report.valid else 'Not valid'}{': ' if tally else ''}{', '.join(tally)}.",
        ]
        click.echo(click.format_filename("\n".join(lines)))
    if not report.valid:
        raise click.exceptions.Exit(1)
