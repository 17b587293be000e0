"""Which words in a path name a person, and which name something else."""

import re
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules

# women/ann/1.jpg and ann/beach/1.jpg have the same shape. Only the words tell them apart.
GROUPS = "(wo)?men|(fe)?male|boy|girl|staff|students|friends|family|group"  # nobody is in two
DIVISIONS = (
    f"{GROUPS}|train(ing)?|test(ing)?|valid(ation)?|gallery|probe|session|set|dvd|dis[ck]|part"
    "|batch|people|data(base)?|docs|img|image|photos|pictures|faces|cropped|aligned|raw"
    "|original|att|orl|yale|lfw|feret"
)
CAMERAS = (
    "(mv)?img|whatsapp|image|dsc[nf]?|pxl|win|signal|photo|pic(ture)?|face|frame|scan"
    "|(screen)?shot|screen|from|untitled|download|selfie|video|take"
)
CONDITIONS = (  # Some of these are names too, so they count only where several occur.
    "val|my|on|cd|db|day|cam(era)?|one|two|three|first|second|serious"
    "|left|right|front(al)?|cent(er|re)|up|down|straight|side|profile|pose|yaw|pitch"
    "|light|dark|bright|(in|out)door|neutral|normal|happy|smil(e|ing)|sad|angry|anger|fear|disgust"
    "|surprised?|sleepy|wink|open|closed|(no|sun)?glasses|mask|beach|party|holiday|wedding|home"
    "|work|office|spring|summer|fall|autumn|winter|(mon|tues|wednes|thurs|fri|satur|sun)day|year"
)
PERSON_CODE = r"(s|subj(ect)?|person|participant|student|user|id|p)[ _.-]?\d+"


@lru_cache(2**14)
def made_of(words: str, label: str) -> bool:
    """Whether `label` holds some of `words`, and otherwise only numbers and single letters."""
    label = re.sub(r"^(19|20)\d\d\b", "year ", label.casefold())
    if re.fullmatch(r"face[ _.-]?\d+", label):  # in face_1_2.jpg, this says whose face it is
        return False
    found = re.findall(r"[^\W\d_]{2,}", label)
    return bool(found) and all(re.fullmatch(f"(({words})s?){{1,2}}", word) for word in found)


def is_person(label: str) -> bool:
    """Whether `label` is a person's code, such as s7, or begins with a known name."""
    label = label.casefold()
    if re.search(r"\d", label):
        return bool(re.fullmatch(PERSON_CODE, label))
    word = re.split(r"[\W_]", label)[0]
    return word in _names() and not made_of(CONDITIONS, word)


@cache
def _names() -> set[str]:
    """The given names of many countries, from Faker's lists, and surnames that are not in ASCII."""
    person, names = import_module("faker.providers.person"), set[str]()
    # The list "en" is left out, as it has Rome and Red. So are surnames such as Park and Green.
    for locale in {module.name for module in iter_modules(person.__path__)} - {"en"}:
        provider = import_module(f"{person.__name__}.{locale}").Provider
        if not isinstance(provider.first_names, property):
            names |= {*provider.first_names, *(n for n in provider.last_names if not n.isascii())}
    return {name.casefold() for name in names} - {"april", "may", "june", "august"}
