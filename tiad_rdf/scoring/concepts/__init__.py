"""Translation through the concepts of the sense inventory. See docs/inventory.md.

`lookups` finds a gloss's words in the inventory, and `readings` weighs their concepts with the help of
`context`. `evidence` describes each target word that those concepts lead to, `network` turns that into a
confidence, and `choice` makes the default cut.
"""

from tiad_rdf.scoring.concepts.choice import chosen
from tiad_rdf.scoring.concepts.translation import translate_senses, translate_words, with_graph_rows, words_of

__all__ = ["chosen", "translate_senses", "translate_words", "with_graph_rows", "words_of"]
