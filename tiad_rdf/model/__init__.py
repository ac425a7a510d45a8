"""The values that pass between readers, scorers and writers, and their normal forms."""
