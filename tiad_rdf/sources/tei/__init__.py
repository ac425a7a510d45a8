"""TEI dictionaries, as FreeDict and TEI Lex-0 encode them."""
