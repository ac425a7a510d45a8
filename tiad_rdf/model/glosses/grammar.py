"""Grammatical glosses, such as `2SG.M` and the `PST` of `eat-PST`."""

import re

# The Leipzig Glossing Rules' abbreviations, and the commonest others.
_CATEGORIES = """ABL ABS ACC ADJ ADV AGR ALL ANTIP AOR APPL ART ASP ASSOC ATTR AUG AUX BEN CAUS CIRC CLF CL
COMPL COMP COM COND CONJ CONT COP CVB DAT DECL DEF DEM DET DIM DISTR DIST DUR DU EMPH ERG EVID EXCL EXC FEM
FOC FUT FV GEN HAB HORT IDEO IMPF IMPV IMP INAN INCH INCL INC INDF IND INF INSTR INS INTR INT IPFV IRR ITER
LNK LOC MASC NEG NFUT NMLZ NOM NPST NSG OBJ OBL OPT PASS PAST PERF PFV PL POSS PRED PREP PRES PRF PROG PROH
PRON PROX PRS PST PS PTCL PTCP PURP QUOT RCPC RECP REC REDUP REFL REL RES RFLX
SBJV SBJ SEQ SG SUBJ TAM TOP TR VBLZ VOC"""
_CATEGORY = re.compile(rf"[1-4][SPD][MFIE]?|(?:[1-4]?(?:{'|'.join(_CATEGORIES.split())})[0-9]{{0,2}}){{1,3}}")
_PERSON = re.compile(r"[1-4]\.? ?(?:sg|pl|du|s|p)[mfie]?(?:[-.:=_][a-z1-4.]*)?", re.IGNORECASE)
_BETWEEN_MORPHEMES = re.compile("[-+.:=_>/ ]")


def is_grammatical(text: str) -> bool:
    """Tell whether a text names grammatical categories and nothing else."""
    return bool(text) and not without_categories(text)


def without_categories(text: str) -> str:
    """Return what is left of a gloss without its categories: `eat` of `eat-PST`, and nothing of `2SG.M`."""
    if _PERSON.fullmatch(text):
        return ""
    if text.islower():
        return text
    morphemes = _BETWEEN_MORPHEMES.split(text)
    if not any(map(_CATEGORY.fullmatch, morphemes)):
        return text
    words = [morpheme for morpheme in morphemes if morpheme and not _is_abbreviation(morpheme)]
    if words and " " in text:
        return text  # In a phrase, such as `PASS AWAY`, the capitals are a word.
    return " ".join(words)


def _is_abbreviation(morpheme: str) -> bool:
    """Tell whether something beside a category is one too. There `M` is a gender and `3` a person."""
    is_letter = len(morpheme) == 1 and morpheme.isupper()
    return is_letter or morpheme.isdigit() or bool(_CATEGORY.fullmatch(morpheme))
