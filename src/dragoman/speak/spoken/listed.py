"""Numbers in a language whose grammar of numbers is unknown: only as the pack's `numbers.toml` lists them."""

import regex

from dragoman.errors import InputError
from dragoman.packs import Pack

# Digits with all that changes their meaning: "2-3", "8:30", "1 / 2", "-5", ".5", "1 000".
NUMBER = r"(?:(?<![\w.,)])[-−–.,])?\d+(?:(?:[.,:'’٫٬]| ?[-–—−/⁄] ?|\s(?=\d{3}(?!\d)))\d+)*"
_NUMBER = regex.compile(NUMBER)
_DECIMAL = regex.compile(r"(0|[1-9][0-9]*)[.,٫]([0-9]+)")


class ListedNumbers:
    """No number is put together from others, since languages do that in different orders and bases."""

    def __init__(self, pack: Pack) -> None:
        data = pack.data("numbers")
        listed, self._point = data.get("numbers", {}), data.get("point", "")
        if not isinstance(listed, dict) or not all(
            isinstance(w, str) for w in (self._point, *listed.values())
        ):
            raise InputError(
                f'{pack.folder / "numbers.toml"} must have [numbers], with lines like "7" = "word"'
            )
        self.words: dict[str, str] = {digits: word for digits, word in listed.items() if word.strip()}

    def written_out(self, text: str) -> str:
        """A number that cannot be said exactly, and in only one way, keeps its digits."""
        return _NUMBER.sub(self._replacement, text) if self.words else text

    def _replacement(self, found: regex.Match[str]) -> str:
        said = self._said(regex.sub(r"\d", lambda digit: str(int(digit[0])), found[0]))
        if not said:
            return found[0]
        before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() :][:4]
        if regex.match(r"\s+[-−.,]?\d", after):
            said += ","  # "20 5" must not be heard as twenty-five
        return " " * before.isalpha() + said + " " * after[:1].isalpha()

    def _said(self, number: str) -> str:
        if number in self.words:
            return self.words[number]
        decimal = _DECIMAL.fullmatch(number)
        if not decimal or not self._point.strip() or (len(decimal[2]) == 3 and decimal[1] != "0"):
            return ""  # "1,000" is a thousand to some and one to others
        whole, *digits = said = [self.words.get(part, "") for part in (decimal[1], *decimal[2])]
        return " ".join([whole, self._point, *digits]) if all(said) else ""
