"""`check`: finding the doubtful translations in a dictionary that already has them."""
