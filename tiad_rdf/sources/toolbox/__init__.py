"""Toolbox lexicons, with the markers of the Multi-Dictionary Formatter (MDF)."""
