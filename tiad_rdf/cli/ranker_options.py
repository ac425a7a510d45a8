"""The flags that give the ranker evidence and labels, for every command that runs it."""

import click

from tiad_rdf.cli.flags import together

EVIDENCE_SETTINGS = ("train_gold", "frequencies", "encoder", "evidence")
RANKER_SETTINGS = (*EVIDENCE_SETTINGS, "export_features")
"""The flags' parameter names, which are `Ranker`'s keyword arguments."""

evidence_options = together(
    click.option(
        "--train-gold",
        multiple=True,
        metavar="FILE",
        help="Also train the ranker on this trusted dictionary, or on a store's verdicts. Repeatable.",
    ),
    click.option(
        "--frequencies",
        multiple=True,
        metavar="FILE",
        help="Give the ranker word counts, in a table named after its language, such as eu.tsv. Repeatable.",
    ),
    click.option(
        "--encoder",
        metavar="MODEL",
        help="Give the ranker a multilingual encoder: a folder, or a name to download from the Hugging Face "
        "hub, such as sentence-transformers/LaBSE.",
    ),
    click.option(
        "--evidence",
        multiple=True,
        metavar="FILE",
        help="Give the ranker your own scores for pairs, in a table such as mt.en-fr.tsv. Repeatable.",
    ),
)

ranker_options = together(
    evidence_options,
    click.option(
        "--export-features",
        metavar="DIR",
        help="Also write the ranker's table of evidence, as DIR/en-fr.features.csv.gz.",
    ),
)
