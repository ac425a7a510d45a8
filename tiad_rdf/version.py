"""The release number, read by the build and recorded in provenance."""

__version__ = "0.3.0"
