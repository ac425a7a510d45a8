"""The pages that look words up."""
