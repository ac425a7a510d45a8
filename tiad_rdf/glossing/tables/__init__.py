"""Adding columns of translations to a table or a workbook."""

from tiad_rdf.glossing.tables.table import Table

__all__ = ["Table"]
