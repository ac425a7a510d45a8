import pytest

from tiad_rdf.rdf.licenses import allows, license_iri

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
