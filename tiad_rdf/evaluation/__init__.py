"""Measuring an inferred dictionary against a gold standard or a hidden dictionary."""
