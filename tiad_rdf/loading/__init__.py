"""Reading sources, other stores and exports into a store."""
