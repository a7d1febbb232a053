import pytest

from dragoman.teach.workshop import new_pack

NUMBERS = """
point = "pwen"
[numbers]
"0" = "zewo"
"2" = "de"
"5" = "senk"
"20" = "ven"
"25" = "ven senk"
"1" = "en"
"1000" = "mil"
"1/2" = "demi"
"""


@pytest.fixture
def pack(tmp_path):
    """A language on its first day, but for a few numbers."""
    pack = new_pack(tmp_path / "pack", "qaa", "en", name="Testish")
    (pack.folder / "numbers.toml").write_text(NUMBERS, "utf-8")
    return pack
