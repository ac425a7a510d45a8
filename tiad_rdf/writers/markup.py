"""Jinja templates for HTML and XML, which escape every value, and the filters that they share."""

import re
from collections.abc import Callable

import jinja2

from tiad_rdf.model.languages import language_name
from tiad_rdf.rdf.iris import is_address
from tiad_rdf.rdf.licenses import license_name
from tiad_rdf.runtime.wording import hundredths

_GENDERS = {"masculine": "m.", "feminine": "f.", "neuter": "n.", "commonGender": "c."}


def templates(package: str, **filters: Callable[..., object]) -> jinja2.Environment:
    """Return the templates in a package's folder of that name."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"language": language_name, "pos": pos_name, "gender_marks": gender_marks}
    environment.filters |= {
        "number": "{:,}".format,
        "hundredths": hundredths,
        "license": license_name,
        **filters,
    }
    environment.tests["address"] = is_address
    return environment


def pos_name(pos: str) -> str:
    """Spell a LexInfo name as words: `proper noun`."""
    return re.sub("(?=[A-Z])", " ", pos).lower()


def gender_marks(genders: str) -> str:
    """Abbreviate LexInfo's names, which come sorted, in the usual order: `m./f.`."""
    return "/".join(_GENDERS.get(name, pos_name(name)) for name in reversed(genders.split()))
