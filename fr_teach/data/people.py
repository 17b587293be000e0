"""Who is in each picture: the possible readings of the files' paths, and how they are weighed.

A reading takes a label from one place in every path. The first place that could name people is
taken, unless another reading splits those people up and is as likely to be the right one.
"""

import re
import warnings
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median_high

from fr_teach.data.decoding import EXTENSION
from fr_teach.data.words import CAMERAS, CONDITIONS, DIVISIONS, GROUPS, is_person, made_of

Reading = dict[str, str]  # {file: label}, for the files that have one

CAMERA_COUNT = r"(IMG|DSC|PXL)\D?\d"
COPY = r"([ _-]+copy ?\d*)+( ?\(\d+\))?$|(?<=\d) ?\(\d+\)$|^fb_(?=img)"
DATE = r"(?<!\d)(19|20)\d\d[_.-]?[01]\d[_.-]?[0-3]\d.*"
NUMBERED = r"(.+?)[ _.(#-]+\d+\)?(?:[ _.-]\D*)?|(\D+)\d{1,3}"
WORD = re.compile(r"[^ _.,()#-]+")
NAME_LAST = "name after number"  # the reading that 01_ann.jpg needs
NUMBER, CODE, WORDS = range(3)  # how much a label could be a person: 07, c7, oslo


def read_people(files: list[str], person: str | None, known: Reading, by_folder: bool) -> Reading:
    """The reading that `person` names, or else the clear one.

    `known` is what a public set's own file names say. With `by_folder`, the caller has put each
    person's files in a folder, and only folders such as train and test can be passed over.
    """
    if person is None and not by_folder and len(known) == len(files):
        return _one_spelling(known)
    readings = _readings(files)
    if person is not None:
        if not readings.get(person):
            raise ValueError(f"person={person!r} names nobody in these files. {_menu(readings)}")
        return _one_spelling(readings[person])
    possible = _possible(readings, files)
    first = next((key for key in possible if key.startswith(("folder", "name"))), "")
    doubt = _doubt(first, possible) if first else "There is no way to tell two people apart"
    if doubt and first == "name" and NAME_LAST in possible:
        first, doubt = NAME_LAST, _doubt(NAME_LAST, possible)
    if by_folder and _without(DIVISIONS, readings["folder 1"]):
        if doubt and first == "folder":
            warnings.warn(f"{doubt}, and the folders were taken. {_menu(readings)}", stacklevel=4)
    elif known and known.keys() >= (readings["folder"] or readings["name"]).keys():
        return _one_spelling(known)
    elif not doubt:
        return possible[first]
    if by_folder:
        return _one_spelling(readings["folder 1"])
    raise ValueError(f"{doubt} in files such as {', '.join(files[:3])}. {_menu(readings)}")


def _readings(files: list[str]) -> dict[str, Reading]:
    """Every reading by its name, the outermost place first."""
    folders = {file: file.split("/")[:-1] for file in files if "/" in file}
    stems = {file: _stem(file) for file in files}
    readings: dict[str, Reading] = defaultdict(dict, folder=_named_folder(folders))
    for file, path in folders.items():
        for level, folder in enumerate(path, 1):
            readings[f"folder {level}"][file] = folder
    readings["last folder"] = {file: path[-1] for file, path in folders.items()}
    readings["all folders"] = {file: "/".join(path) for file, path in folders.items()}
    readings["name"] = _without(f"{DIVISIONS}|{CAMERAS}", _leading_name(stems))
    hits = {file: re.fullmatch(r"\d+[ _.-]+(\D+?)[ _.\d-]*", stem) for file, stem in stems.items()}
    after = _leading_name({file: f"{hit[1]}_1" for file, hit in hits.items() if hit})
    readings[NAME_LAST] = _without(f"{DIVISIONS}|{CAMERAS}", after)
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
            named = _without(DIVISIONS, here)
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
        return [_key(each[0]) for each in ends if each]

    ended = followed_by(f"{DIVISIONS}|{CAMERAS}|{CONDITIONS}")
    whole = set(ended if 3 * len(ended) >= len(stems) else followed_by(CAMERAS))
    # Where the rest is no name and differs every time, as in KA.AN1.39, the first word is left.
    firsts = {file: each[0] for file, each in starts.items() if each}
    if _lone_share(numbered) > 0.9 and _lone_share(firsts) < 0.5:
        numbered = {f: h for f, h in numbered.items() if not re.search(r"[ _.-][^\W\d]+\d", h)}
    rest = {file: first for file, first in firsts.items() if file not in numbered}
    rest = {file: first for file, first in rest.items() if not _counts_shots(first, stems[file])}
    names = whole | set(map(_key, numbered.values()))
    if _lone_share(rest) < 0.5:
        names |= {key for key, count in Counter(map(_key, rest.values())).items() if count > 1}
    reading = {}
    for file, each in starts.items():  # ann_sad shows that ann_bored is ann too
        found = [s for s in each if _key(s) in whole] or [s for s in each[::-1] if _key(s) in names]
        if found:
            reading[file] = found[0]
    return reading


def _possible(readings: dict[str, Reading], files: list[str]) -> dict[str, Reading]:
    """The readings that tell two or more people apart, and name somebody in most pictures."""
    stems, possible = {file: _stem(file) for file in files}, {}
    for key, reading in readings.items():
        if key.startswith(("word", "first")):
            words = _without(f"{DIVISIONS}|{CAMERAS}", readings[key.replace("s 1-", " ")])
            reading = {
                file: label
                for file, label in reading.items()
                if file in words and not (_counts_shots(label, stems[file]) or _two_numbers(label))
            }
            if _lone_share(reading) >= 0.5:
                continue
        elif key == NAME_LAST and _person_share(reading) <= 0.5:
            continue
        elif "folder" in key and key != "folder":
            reading = _without(DIVISIONS, reading) if key != "all folders" else {}
        reading = _one_spelling(reading)
        if len(set(reading.values())) > 1 and 2 * len(reading) >= len(files):
            possible[key] = reading
    return possible


def _doubt(first: str, possible: dict[str, Reading]) -> str:
    """What speaks against the reading `first`, if anything does."""
    people, in_name = possible[first], first.startswith("name")
    labels = set(people.values())
    scattered = _lone_share(people) > 0.9
    if in_name and scattered and len(labels) >= 10:
        return "Nearly everyone would have one picture"
    if _holds_two_things(labels, in_name):
        return "The names seem to say more than who is there"
    groups = {f: part for f in people for part in f.split("/")[:-1] if made_of(GROUPS, part)}
    if _splits(_one_spelling(groups), people):
        return "One name occurs in two groups of people"
    # A folder with its own share of pictures is one person's, whatever other folders it holds.
    counts = Counter(people.values())
    own = Counter(who for file, who in people.items() if _holds(who, file))
    unsettled = {file: who for file, who in people.items() if 10 * own[who] < counts[who]}
    echoes = (f"{_key(_stem(file))} ".startswith(f"{_key(who)} ") for file, who in people.items())
    confirmed = not in_name and 2 * sum(echoes) > len(people)  # as by ann/ann_1.jpg
    for key, rival in possible.items():
        as_many = len(set(rival.values())) >= len(labels)
        if confirmed and not ("folder" in key and (as_many or _weight(rival) == WORDS)):
            continue
        merges = 1.5 * len(set(rival.values())) < len(labels)
        if (
            scattered
            and _lone_share(rival) < 0.5
            or _splits(rival, unsettled if "folder" in key else people)
        ):
            disagree = _is_as_likely(key, rival, people, in_name)
        else:  # 14_ann and 15_ann are one person
            disagree = in_name and merges and _person_share(rival) > 0.5 > _person_share(people)
        if disagree:
            return f'The readings "{first}" and "{key}" disagree about who is there'
    return ""


def _is_as_likely(key: str, rival: Reading, people: Reading, in_name: bool) -> bool:
    """Whether the reading `rival`, which is called `key`, could be the people as well."""
    ours, theirs = _person_share(people), _person_share(rival)
    weight, rival_weight = _weight(people), _weight(rival)
    if theirs >= 0.5 and (theirs > ours or theirs == ours and rival_weight == WORDS):
        return True
    if ours > 0.5 and ours - theirs >= 0.5:
        return False
    # The words do not tell, so the kinds of label and their numbers must.
    as_many = len(set(rival.values())) >= len(set(people.values()))
    if "folder" in key:
        return as_many or rival_weight >= weight
    if _counts_anew(rival, people):
        return False
    several = _lone_share(_pairs(rival, people)) < 0.5  # or it names shots, as in 01/sourire.jpg
    if rival_weight == WORDS:
        if not in_name:
            return several and (weight == WORDS or as_many)
        # A file's name begins with the person as a rule, though not in 01_zhangwei.jpg.
        return weight == NUMBER or key == "word 1" or not key.startswith("word ")
    # Numbers and codes could be people only if they are many.
    numbered = any(map(str.isdigit, "".join(rival.values())))
    extends = key.startswith(("words", "first number")) or weight == WORDS
    return as_many and several and numbered and not (in_name and extends)


def _person_share(reading: Reading) -> float:
    """The share of the labels that are known to name people."""
    labels = set(reading.values())
    return sum(map(is_person, labels)) / max(1, len(labels))


def _weight(reading: Reading) -> int:
    """The kind of the typical label."""

    def kind(label: str) -> int:
        if re.search(r"\d", label) or label.isascii() and len(label) < 3:
            return CODE if len(label) > 1 and not label.isdigit() else NUMBER
        return WORDS

    return median_high(map(kind, reading.values()))


def _holds_two_things(labels: set[str], in_name: bool) -> bool:
    """Whether labels join two fields, as 001_02 does, or ann_rome, ann_oslo, bo_rome, bo_oslo."""
    if in_name and 2 * sum(map(_two_numbers, labels)) > len(labels):
        return True
    keys = [key for key in map(_key, labels) if re.match(r"(?![^\W\d] )\S+ ", key)]  # m-001 is one
    for cut in str.split, str.rsplit:
        heads, tails = ({cut(key, " ", 1)[side] for key in keys} for side in (0, 1))
        if len(keys) > 1.5 * max(len(heads), len(tails)):
            common = any(made_of(f"{DIVISIONS}|{CONDITIONS}", tail) for tail in tails)
            return in_name or common or all(map(is_person, heads))
    return False


def _menu(readings: dict[str, Reading]) -> str:
    """The readings that differ, each with the argument that picks it."""
    lines: dict[str, str] = {}
    fullest = max(map(len, readings.values()))
    for key in sorted(readings, key=lambda key: _lone_share(readings[key]) > 0.9):
        people = list(dict.fromkeys(_one_spelling(readings[key]).values()))
        if len(people) > 1 and 2 * len(readings[key]) >= fullest:
            sample = ", ".join(people[:4]) + ", …" * (len(people) > 4)
            found = f"{len(people)} people in {len(readings[key])} pictures: {sample}"
            lines.setdefault(found, f'\n  person="{key}"  gives {found}')
    return (
        f"Pass one of these to load_faces:{''.join(lines.values())}\nOr pass" if lines else "Pass"
    ) + (
        " person= a function from a file's path to its person, or put each person's pictures in "
        "a folder of their own (alice/, bob/), or name the files like alice_01.jpg and bob_01.jpg."
    )


def _without(words: str, reading: Reading) -> Reading:
    """Drop the labels made of `words`, or all of them if they read as a list of conditions."""
    labels = set(reading.values())
    common = {label for label in labels if made_of(f"{words}|{CONDITIONS}", label)}
    dropped = {label for label in common if any(made_of(words, w) for w in WORD.findall(label))}
    if common != dropped and 3 * len(common) >= max(6, len(labels)):
        return {}
    return {file: label for file, label in reading.items() if label not in dropped}


def _stem(file: str) -> str:
    """The file's own name, with no extension or mark of a copy, and with 0 for a date."""
    stem = EXTENSION.sub("", file.rpartition("/")[2])
    if not re.fullmatch(r"\d+ \(\d+\)", stem):  # as Windows numbers the pictures of person 07
        stem = re.sub(COPY, "", stem, flags=re.I)
    return re.sub(DATE, "_0", stem)


def _key(label: str) -> str:
    return " ".join(WORD.findall(label.casefold())) or label


def _one_spelling(reading: Reading) -> Reading:
    """Mary_Ann and mary ann are one person, spelt as most files spell her."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(reading.values()).most_common():
        spelling.setdefault(_key(label), label)
    return {file: spelling[_key(label)] for file, label in reading.items()}


def _holds(folder: str, file: str) -> bool:
    """Whether the outermost folder of this name holds `file` directly."""
    path = file.split("/")[:-1]
    return path[-1:] == [folder] and folder not in path[:-1]


def _counts_shots(label: str, stem: str) -> bool:
    return label[-1].isdigit() and (stem.endswith(label) or bool(re.match(CAMERA_COUNT, stem)))


def _counts_anew(rival: Reading, people: Reading) -> bool:
    """Whether `rival` counts 1, 2, 3, … in one digit for each person, as in ann/1_left.jpg."""
    counts = {file: re.sub(r"^\D*", "", label) for file, label in rival.items()}
    starters = {people.get(file) for file, count in counts.items() if count == "1"}
    return starters >= set(people.values()) and all(len(count) == 1 for count in counts.values())


def _two_numbers(label: str) -> bool:
    return bool(re.search(r"\d\D*[ _.-]\D*\d", label))


def _lone_share(reading: Reading) -> float:
    """The share of the people who have one picture."""
    counts = Counter(reading.values())
    return list(counts.values()).count(1) / max(1, len(counts))


def _pairs(one: Reading, other: Reading) -> Reading:
    return {file: f"{one[file]}/{other[file]}" for file in one.keys() & other.keys()}


def _splits(rival: Reading, people: Reading) -> bool:
    """Whether `rival` gives two labels to the pictures of one of `people`."""
    pairs = _pairs(rival, people)
    return len(set(pairs.values())) > len({people[file] for file in pairs})
