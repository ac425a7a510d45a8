"""Ways to map a term to its topic vector. X is the words × topics matrix, and d a term's column of words."""
