"""From a store, through pivot paths and a scorer, to an inferred dictionary."""
