"""Lessons into and out of the files that people already have: tables, TMX, zips and documents."""

from dragoman.teach.exchange.documents import export_documents, import_documents
from dragoman.teach.exchange.exporting import WHAT, export_file
from dragoman.teach.exchange.importing import import_file
from dragoman.teach.exchange.tally import Imported

__all__ = ["WHAT", "Imported", "export_documents", "export_file", "import_documents", "import_file"]
