"""What gave a run its evidence beside its dictionaries, so that every output can credit it."""

from tiad_rdf.model.run import Input, Run

_CC = "https://creativecommons.org/"
_BY_SA_3 = f"{_CC}licenses/by-sa/3.0/"
_BY_SA_4 = f"{_CC}licenses/by-sa/4.0/"

_BUNDLED_CORPUS = {
    "wikipedia-vital": Input("Wikipedia", "", _BY_SA_4, "Wikipedia's contributors"),
    "tatoeba": Input("Tatoeba", "", f"{_CC}licenses/by/2.0/fr/", "Tatoeba's contributors"),
    "flores": Input("FLORES", "", _BY_SA_4, "The makers of FLORES, at Meta"),
    "ntrex": Input("NTREX", "", _BY_SA_4, "The makers of NTREX, at Microsoft"),
    "pud": Input("Parallel Universal Dependencies", "", _BY_SA_3, "Universal Dependencies' contributors"),
    "tico19": Input("TICO-19", "", f"{_CC}publicdomain/zero/1.0/", "The makers of TICO-19"),
    "cataclysm": Input("Cataclysm: Dark Days Ahead", "", _BY_SA_3, "The game's contributors"),
}
"""By the stems of the files in data/corpus/."""
_OF_THE_RANKER = (
    Input("wordfreq", "", _BY_SA_4, "Robyn Speer"),
    Input("tiad-rdf's models", "", _BY_SA_4, "The tiad-rdf maintainers and Wiktionary's contributors"),
)
_SETTINGS_THAT_NAME_FILES = ("topics", "frequencies", "encoder", "evidence", "train_gold")


def resources_of(run: Run) -> list[Input]:
    """Return the corpora, word counts and models that bore on a run's scores. No row is copied from them.

    They follow from its scorer and its settings, so a run that was saved or read from RDF has them too.
    """
    found: list[Input] = []
    for setting in _SETTINGS_THAT_NAME_FILES:
        for name in filter(None, str(run.settings.get(setting, "")).split(", ")):
            found += _corpora(name) if setting == "topics" else [Input(name, "", "", "")]
    if run.scorer == "ranker":
        found += _OF_THE_RANKER
    return list(dict.fromkeys(found))


def _corpora(name: str) -> list[Input]:
    """Return what one name in the setting `topics` stands for. A user's corpus has no recorded credit."""
    if name == "dictionaries":
        return []
    if name == "bundled":
        return list(_BUNDLED_CORPUS.values())
    return [_BUNDLED_CORPUS.get(name.partition(".")[0], Input(name, "", "", ""))]
