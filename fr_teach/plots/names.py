"""Users' names as plot labels."""

import unicodedata
from functools import lru_cache

from matplotlib import font_manager

FONT = "DejaVu Sans"  # comes with matplotlib


def plain(text: object, longest: int = 24, otherwise: str = "?") -> str:
    """A name as a short label in which `$` starts no formula; `otherwise` if it cannot be drawn."""
    name = shorten(str(text), longest)
    return name.replace("$", r"\$") if drawable(name) else otherwise


@lru_cache(4096)
def drawable(text: str) -> bool:
    """Whether the font has every letter, and they run from left to right."""
    font = font_manager.get_font(font_manager.findfont(FONT))
    return all(
        font.get_char_index(ord(letter)) and unicodedata.bidirectional(letter) not in ("R", "AL")
        for letter in text
    )


def shorten(text: str, length: int) -> str:
    """Cut out the middle, since names often differ only at the end."""
    head = length // 2
    return text if len(text) <= length else f"{text[:head]}…{text[head + 1 - length :]}"
