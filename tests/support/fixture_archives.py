"""Unpacking the fixtures that earlier releases wrote."""

import tarfile


def unpack(path, folder):
    with tarfile.open(path) as archive:
        # Python has this filter from 3.11.4, and Debian 12's is older.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
