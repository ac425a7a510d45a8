import pytest

from tiad_rdf.rdf.licenses import allows, find_license, license_iri, license_name, strictest_license

CC = "https://creativecommons.org/licenses/"


@pytest.mark.parametrize(
    ("source", "allowed", "refused"),
    [
        (f"{CC}by-sa/3.0/legalcode", "CC-BY-SA-3.0 CC-BY-SA-4.0", "MIT CC-BY-SA-2.0 CC-BY-4.0"),
        (f"{CC}by-sa/4.0/deed.en", "CC-BY-SA-4.0 GPL-3.0-only", "MIT CC-BY-SA-3.0 GPL-2.0-only"),
        (f"{CC}by-sa/", "CC-BY-SA-4.0", "MIT"),
        (f"{CC}by-nc/4.0/", "CC-BY-NC-SA-4.0", "CC-BY-4.0"),
        (f"{CC}by-nd/4.0/", "", "CC-BY-ND-4.0"),
        (f"{CC}by/4.0/", "MIT CC-BY-SA-4.0", ""),
        ("http://www.gnu.org/licenses/gpl-3.0.html", "GPL-3.0-only", "MIT GPL-2.0-only"),
        ("https://www.gnu.org/licenses/old-licenses/gpl-2.0.en.html", "GPL-2.0-only", "GPL-3.0-only"),
        ("https://www.gnu.org/licenses/gpl.html", "GPL-3.0-or-later", "MIT"),
        ("GPL-2.0-or-later", "GPL-3.0-or-later https://www.gnu.org/licenses/gpl-3.0", "CC-BY-SA-4.0"),
        ("https://spdx.org/licenses/GPL-2.0-only.html", "GPL-2.0-only", "GPL-2.0-or-later"),
    ],
)
def test_licences_are_compared_by_what_they_are(source, allowed, refused):
    names = [*allowed.split(), *refused.split()]
    assert [name for name in names if allows(license_iri(source), license_iri(name))] == allowed.split()


@pytest.mark.parametrize(
    ("notice", "name"),
    [
        ("Creative Commons Attribution-No Derivative Works 3.0 Unported", "CC-BY-ND-3.0"),
        ("Attribution-No Derivative Works 3.0", "CC-BY-ND-3.0"),
        ("Creative Commons Attribution, Non-Commercial", "CC-BY-NC"),
        ("Creative Commons Attribution – NonCommercial – ShareAlike 4.0 International", "CC-BY-NC-SA-4.0"),
        ("CC BY‑NC‑ND 4.0", "CC-BY-NC-ND-4.0"),
        ("CC BY/NC/SA", "CC-BY-NC-SA"),
        ("cc-by-sa-3.0", "CC-BY-SA-3.0"),
        ("Licence Creative Commons Attribution - Pas d’Utilisation Commerciale 4.0", "CC-BY-NC-4.0"),
        ("Creative Commons Paternité - Partage dans les Mêmes Conditions 2.0", "CC-BY-SA-2.0"),
        ("Creative Commons Reconocimiento-NoComercial-SinObraDerivada 4.0", "CC-BY-NC-ND-4.0"),
        ("Creative Commons Atribuição-NãoComercial-CompartilhaIgual 4.0", "CC-BY-NC-SA-4.0"),
        ("Creative Commons Namensnennung - Nicht kommerziell - Keine Bearbeitungen 4.0", "CC-BY-NC-ND-4.0"),
        ("Creative Commons 署名-非商业性使用 4.0", "CC-BY-NC-4.0"),
        ("Creative Commons Attribution 4.0 International License (CC BY 4.0)", "CC-BY-4.0"),
        ("Licensed CC BY by its authors.", "CC-BY"),
        ("Sa licence est CC BY 4.0", "CC-BY-4.0"),
        ("BY-NC 4.0, metadata CC0", "CC-BY-NC-4.0"),
        (
            f"Metadata: https://creativecommons.org/publicdomain/zero/1.0/. Data: {CC}by-nc/4.0/",
            "CC-BY-NC-4.0",
        ),
        (f"Attribution-NonCommercial 4.0, {CC}by/4.0/", "CC-BY-NC-4.0"),
        (f"Creative Commons Navngivelse-Ikkekommersiell, {CC}by-nc/4.0/", "CC-BY-NC-4.0"),
        ("CC BY-SA 3.0 and CC BY 4.0", "CC-BY-SA-3.0"),
        ("CC BY-SA 4.0 or GPL 3", "CC-BY-SA-4.0"),
        ("GPL 2, revised later", "GPL-2.0-only"),
        (
            "GPL version 2 or (at your option) any later version, http://www.gnu.org/licenses/",
            "GPL-2.0-or-later",
        ),
    ],
)
def test_a_notice_gives_its_strictest_licence(notice, name):
    assert license_name(find_license(notice)) == name


@pytest.mark.parametrize(
    "notice",
    [
        "Creative Commons Attribution-Ikkekommersiell 4.0",
        "Creative Commons Attribution Ej kommersiell",
        "CC BY-XY",
        "CC BY 4.0, for non-commercial use only",
        "Text CC BY-SA 4.0, recordings CC BY-NC 4.0",
        "Metadata CC0",
        "CC0 for the headwords, ODbL for the rest",
        "All rights reserved. The cover is CC BY 4.0.",
        "Compiled by Ana, with attribution to her teachers",
    ],
)
def test_a_notice_that_is_not_wholly_understood_gives_no_licence(notice):
    assert find_license(notice) == ""


def test_the_strictest_of_several_licences():
    assert strictest_license([f"{CC}by/3.0/", f"{CC}by-sa/3.0/"]) == f"{CC}by-sa/3.0/"
    assert strictest_license([f"{CC}by/3.0/", ""]) == ""
