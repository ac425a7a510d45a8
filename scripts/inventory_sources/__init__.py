"""The steps of bundle_inventory.py: reading the sources, tidying their words, and deriving facts."""
