"""Making voices from a pack's recordings."""

from dragoman.teach.voice.building import build
from dragoman.teach.voice.piper import export_for_piper, import_piper

__all__ = ["build", "export_for_piper", "import_piper"]
