"""The readings of a set's paths. Each takes a label from one place in every path."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from fr_teach.data.decoding import EXTENSION
from fr_teach.data.words import CAMERAS, CONDITIONS, DIVISIONS, is_person, made_of

Reading = dict[str, str]  # {file: label}, for the files that have one

CAMERA_COUNT = r"(IMG|DSC|PXL)\D?\d"
COPY = r"([ _-]+copy ?\d*)+( ?\(\d+\))?$|(?<=\d) ?\(\d+\)$|^fb_(?=img)"
DATE = r"(?<!\d)(19|20)\d\d[_.-]?[01]\d[_.-]?[0-3]\d.*"
NUMBERED = r"(.+?)[ _.(#-]+\d+\)?(?:[ _.-]\D*)?|(\D+)\d{1,3}"
WORD = re.compile(r"[^ _.,()#-]+")
NAME_LAST = "name after number"  # the reading that 01_ann.jpg needs


def all_readings(files: list[str]) -> dict[str, Reading]:
    """Every reading by its name, the outermost place first."""
    folders = {file: file.split("/")[:-1] for file in files if "/" in file}
    stems = {file: stem_of(file) for file in files}
    readings: dict[str, Reading] = defaultdict(dict, folder=_named_folder(folders))
    for file, path in folders.items():
        for level, folder in enumerate(path, 1):
            readings[f"folder {level}"][file] = folder
    readings["last folder"] = {file: path[-1] for file, path in folders.items()}
    readings["all folders"] = {file: "/".join(path) for file, path in folders.items()}
    readings["name"] = without(f"{DIVISIONS}|{CAMERAS}", _leading_name(stems))
    hits = {file: re.fullmatch(r"\d+[ _.-]+(\D+?)[ _.\d-]*", stem) for file, stem in stems.items()}
    after = _leading_name({file: f"{hit[1]}_1" for file, hit in hits.items() if hit})
    readings[NAME_LAST] = without(f"{DIVISIONS}|{CAMERAS}", after)
    for file, stem in stems.items():
        for place, word in zip(range(1, 7), WORD.finditer(stem), strict=False):
            readings[f"word {place}"][file] = word[0]
            if place > 1:
                readings[f"words 1-{place}"][file] = stem[: word.end()]
        if number := re.match(r"\D*\d+", stem):
            readings["first number"][file] = number[0]
    return readings


def _named_folder(folders: dict[str, list[str]]) -> Reading:
    """The outermost folder that is neither shared by all nor called by a common word."""
    reading: Reading = {}
    levels: dict[str, int] = {}
    for level in reversed(range(max(map(len, folders.values()), default=0))):
        here = {file: path[level] for file, path in folders.items() if len(path) > level}
        if len(here) < len(folders) or len(set(here.values())) > 1:
            named = without(DIVISIONS, here)
            reading |= named
            levels |= dict.fromkeys(named, level)
    # A lone picture that lies above everyone's folders is a banner or a logo.
    counts = Counter(reading.values())
    top = min((levels[file] for file in reading if counts[reading[file]] > 1), default=0)
    return {file: label for file, label in reading.items() if len(folders[file]) > top}


def _leading_name(stems: dict[str, str]) -> Reading:
    """What precedes a common word or the last number: ann_sad_2, ann_2 and ann2 all give ann."""
    hits = {file: re.fullmatch(NUMBERED, stem) for file, stem in stems.items()}
    numbered = {file: (hit[1] or hit[2]).strip(" _.-") for file, hit in hits.items() if hit}
    starts = {
        file: [head[: word.end()] for word in WORD.finditer(head)]
        for file, head in (stems | numbered).items()
    }

    def followed_by(words: str) -> list[str]:
        pairs = (pairwise(each) for each in starts.values())
        ends = ([a for a, b in each if made_of(words, b[len(a) :])] for each in pairs)
        return [key_of(each[0]) for each in ends if each]

    ended = followed_by(f"{DIVISIONS}|{CAMERAS}|{CONDITIONS}")
    whole = set(ended if 3 * len(ended) >= len(stems) else followed_by(CAMERAS))
    # Where the rest is no name and differs every time, as in KA.AN1.39, the first word is left.
    firsts = {file: each[0] for file, each in starts.items() if each}
    if lone_share(numbered) > 0.9 and lone_share(firsts) < 0.5:
        numbered = {f: h for f, h in numbered.items() if not re.search(r"[ _.-][^\W\d]+\d", h)}
    rest = {file: first for file, first in firsts.items() if file not in numbered}
    rest = {file: first for file, first in rest.items() if not _counts_shots(first, stems[file])}
    names = whole | set(map(key_of, numbered.values()))
    if lone_share(rest) < 0.5:
        names |= {key for key, count in Counter(map(key_of, rest.values())).items() if count > 1}
    reading = {}
    for file, each in starts.items():  # ann_sad shows that ann_bored is ann too
        shortest = [start for start in each if key_of(start) in whole]
        if found := shortest or [start for start in each[::-1] if key_of(start) in names]:
            reading[file] = found[0]
    return reading


def possible_readings(readings: dict[str, Reading], files: list[str]) -> dict[str, Reading]:
    """The readings that tell two or more people apart, and name somebody in most pictures."""
    stems, possible = {file: stem_of(file) for file in files}, {}
    for key, reading in readings.items():
        if key.startswith(("word", "first")):
            words = without(f"{DIVISIONS}|{CAMERAS}", readings[key.replace("s 1-", " ")])
            reading = {
                file: label
                for file, label in reading.items()
                if file in words and not (_counts_shots(label, stems[file]) or two_numbers(label))
            }
            if lone_share(reading) >= 0.5:
                continue
        elif key == NAME_LAST and person_share(reading) <= 0.5:
            continue
        elif "folder" in key and key != "folder":
            reading = without(DIVISIONS, reading) if key != "all folders" else {}
        reading = one_spelling(reading)
        if len(set(reading.values())) > 1 and 2 * len(reading) >= len(files):
            possible[key] = reading
    return possible


def without(words: str, reading: Reading) -> Reading:
    """Drop the labels made of `words`, or all of them if they read as a list of conditions."""
    labels = set(reading.values())
    common = {label for label in labels if made_of(f"{words}|{CONDITIONS}", label)}
    dropped = {label for label in common if any(made_of(words, w) for w in WORD.findall(label))}
    if common != dropped and 3 * len(common) >= max(6, len(labels)):
        return {}
    return {file: label for file, label in reading.items() if label not in dropped}


def stem_of(file: str) -> str:
    """The file's own name, with no extension or mark of a copy, and with 0 for a date."""
    stem = EXTENSION.sub("", file.rpartition("/")[2])
    if not re.fullmatch(r"\d+ \(\d+\)", stem):  # as Windows numbers the pictures of person 07
        stem = re.sub(COPY, "", stem, flags=re.I)
    return re.sub(DATE, "_0", stem)


def key_of(label: str) -> str:
    return " ".join(WORD.findall(label.casefold())) or label


def one_spelling(reading: Reading) -> Reading:
    """Mary_Ann and mary ann are one person, spelt as most files spell her."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(reading.values()).most_common():
        spelling.setdefault(key_of(label), label)
    return {file: spelling[key_of(label)] for file, label in reading.items()}


def _counts_shots(label: str, stem: str) -> bool:
    return label[-1].isdigit() and (stem.endswith(label) or bool(re.match(CAMERA_COUNT, stem)))


def two_numbers(label: str) -> bool:
    return bool(re.search(r"\d\D*[ _.-]\D*\d", label))


def lone_share(reading: Reading) -> float:
    """The share of the people who have one picture."""
    counts = Counter(reading.values())
    return list(counts.values()).count(1) / max(1, len(counts))


def person_share(reading: Reading) -> float:
    """The share of the labels that are known to name people."""
    labels = set(reading.values())
    return sum(map(is_person, labels)) / max(1, len(labels))
