"""Reviewing: what to show next, changing verdicts, estimating precision, and spreadsheets."""
