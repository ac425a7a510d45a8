"""A bidix that an Apertium pair's maintainer can commit."""
