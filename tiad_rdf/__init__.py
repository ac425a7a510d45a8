"""Infer the bilingual dictionaries that do not exist from those that do. See docs/api.md.

`__init__.pyi` lists the whole public API. Each name is imported on first use, so that commands start fast.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
