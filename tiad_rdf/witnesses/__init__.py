"""Translations that someone else proposed, and how much they are worth beside our own evidence."""
