"""A model of what FieldWorks does to a lexicon, after its source code and with its default settings.

It skips an entry whose `dateModified` it already has, and otherwise keeps its data wherever the import
conflicts with it. It joins a sense's glosses in one language, drops annotations, and holds one text as a
sense's source.
"""

from copy import deepcopy

from lxml import etree


def imported_and_exported(project: bytes, lift: bytes) -> bytes:
    """Return the export of a project, itself given as LIFT, after a LIFT file was imported into it."""
    held = etree.fromstring(project)
    for entry in etree.fromstring(lift).iter("entry"):
        (old_entry,) = held.xpath("entry[@id=$id]", id=entry.get("id"))
        if old_entry.get("dateModified") != entry.get("dateModified"):
            for sense in entry.iter("sense", "subsense"):
                (old_sense,) = old_entry.xpath(".//*[@id=$id]", id=sense.get("id"))
                _merge(sense, old_sense)
    etree.strip_elements(held, "annotation", with_tail=False)
    return etree.tostring(held, encoding="utf-8")


def _merge(sense, old_sense):
    for language in dict.fromkeys(sense.xpath("gloss/@lang")):
        if not old_sense.xpath("gloss[@lang=$lang]", lang=language):
            texts = sense.xpath("gloss[@lang=$lang]/text/text()", lang=language)
            gloss = etree.SubElement(old_sense, "gloss", lang=language)
            etree.SubElement(gloss, "text").text = "; ".join(texts)
    for note in sense.iterfind("note"):
        old_note = next(
            (old for old in old_sense.iterfind("note") if old.get("type") == note.get("type")), None
        )
        if old_note is None:
            old_sense.append(deepcopy(note))
        elif note.get("type") != "source":
            languages = old_note.xpath("form/@lang")
            old_note.extend(deepcopy(form) for form in note if form.get("lang") not in languages)
