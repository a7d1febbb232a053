"""A language is data: a folder with a manifest and the files that each stage reads."""

from dragoman.packs.pack import Pack
from dragoman.packs.shelf import Shelf

__all__ = ["Pack", "Shelf"]
