"""A release folder, which any static host can serve."""
