"""Who is in each picture: how the readings of the files' paths are weighed.

The first place that could name people is taken, unless another reading disagrees with it and is
as likely to be the right one.
"""

import re
import warnings
from collections import Counter
from statistics import median_high

from fr_teach.data.readings import (
    NAME_LAST,
    Reading,
    all_readings,
    key_of,
    lone_share,
    one_spelling,
    person_share,
    possible_readings,
    stem_of,
    two_numbers,
    without,
)
from fr_teach.data.words import CONDITIONS, DIVISIONS, GROUPS, is_person, made_of

NUMBER, CODE, WORDS = range(3)  # how much a label could be a person: 07, c7, oslo


def read_people(files: list[str], person: str | None, known: Reading, by_folder: bool) -> Reading:
    """The reading that `person` names, or else the clear one.

    `known` is what a public set's own file names say. With `by_folder`, the caller has put each
    person's files in a folder, and only folders such as train and test can be passed over.
    """
    if person is None and not by_folder and len(known) == len(files):
        return one_spelling(known)
    readings = all_readings(files)
    if person is not None:
        if not readings.get(person):
            raise ValueError(f"person={person!r} names nobody in these files. {_menu(readings)}")
        return one_spelling(readings[person])
    possible = possible_readings(readings, files)
    first = next((key for key in possible if key.startswith(("folder", "name"))), "")
    doubt = _doubt(first, possible) if first else "There is no way to tell two people apart"
    if doubt and first == "name" and NAME_LAST in possible:
        first, doubt = NAME_LAST, _doubt(NAME_LAST, possible)
    if by_folder and without(DIVISIONS, readings["folder 1"]):
        if doubt and first == "folder":
            warnings.warn(f"{doubt}, and the folders were taken. {_menu(readings)}", stacklevel=4)
    elif known and known.keys() >= (readings["folder"] or readings["name"]).keys():
        return one_spelling(known)
    elif not doubt:
        return possible[first]
    if by_folder:
        return one_spelling(readings["folder 1"])
    raise ValueError(f"{doubt} in files such as {', '.join(files[:3])}. {_menu(readings)}")


def _doubt(first: str, possible: dict[str, Reading]) -> str:
    """What speaks against the reading `first`, if anything does."""
    people, in_name = possible[first], first.startswith("name")
    labels = set(people.values())
    scattered = lone_share(people) > 0.9
    if in_name and scattered and len(labels) >= 10:
        return "Nearly everyone would have one picture"
    if _holds_two_things(labels, in_name):
        return "The names seem to say more than who is there"
    groups = {f: part for f in people for part in f.split("/")[:-1] if made_of(GROUPS, part)}
    if _splits(one_spelling(groups), people):
        return "One name occurs in two groups of people"
    # A folder with its own share of pictures is one person's, whatever other folders it holds.
    counts = Counter(people.values())
    own = Counter(who for file, who in people.items() if _holds(who, file))
    unsettled = {file: who for file, who in people.items() if 10 * own[who] < counts[who]}
    echoes = (f"{key_of(stem_of(f))} ".startswith(f"{key_of(who)} ") for f, who in people.items())
    confirmed = not in_name and 2 * sum(echoes) > len(people)  # as by ann/ann_1.jpg
    for key, rival in possible.items():
        as_many = len(set(rival.values())) >= len(labels)
        if confirmed and not ("folder" in key and (as_many or _weight(rival) == WORDS)):
            continue
        merges = 1.5 * len(set(rival.values())) < len(labels)
        gathers = scattered and lone_share(rival) < 0.5
        if gathers or _splits(rival, unsettled if "folder" in key else people):
            disagree = _is_as_likely(key, rival, people, in_name)
        else:  # 14_ann and 15_ann are one person
            disagree = in_name and merges and person_share(rival) > 0.5 > person_share(people)
        if disagree:
            return f'The readings "{first}" and "{key}" disagree about who is there'
    return ""


def _is_as_likely(key: str, rival: Reading, people: Reading, in_name: bool) -> bool:
    """Whether the reading `rival`, which is called `key`, could be the people as well."""
    ours, theirs = person_share(people), person_share(rival)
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
    several = lone_share(_pairs(rival, people)) < 0.5  # or it names shots, as in 01/sourire.jpg
    if rival_weight == WORDS:
        if not in_name:
            return several and (weight == WORDS or as_many)
        # A file's name begins with the person as a rule, though not in 01_zhangwei.jpg.
        return weight == NUMBER or key == "word 1" or not key.startswith("word ")
    # Numbers and codes could be people only if they are many.
    numbered = any(map(str.isdigit, "".join(rival.values())))
    extends = key.startswith(("words", "first number")) or weight == WORDS
    return as_many and several and numbered and not (in_name and extends)


def _weight(reading: Reading) -> int:
    """The kind of the typical label."""

    def kind(label: str) -> int:
        if re.search(r"\d", label) or label.isascii() and len(label) < 3:
            return CODE if len(label) > 1 and not label.isdigit() else NUMBER
        return WORDS

    return median_high(map(kind, reading.values()))


def _holds_two_things(labels: set[str], in_name: bool) -> bool:
    """Whether labels join two fields, as 001_02 does, or ann_rome, ann_oslo, bo_rome, bo_oslo."""
    if in_name and 2 * sum(map(two_numbers, labels)) > len(labels):
        return True
    # A single letter is no field of its own: m-001 is one.
    keys = [key for key in map(key_of, labels) if re.match(r"(?![^\W\d] )\S+ ", key)]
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
    for key in sorted(readings, key=lambda key: lone_share(readings[key]) > 0.9):
        people = list(dict.fromkeys(one_spelling(readings[key]).values()))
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


def _holds(folder: str, file: str) -> bool:
    """Whether the outermost folder of this name holds `file` directly."""
    path = file.split("/")[:-1]
    return path[-1:] == [folder] and folder not in path[:-1]


def _counts_anew(rival: Reading, people: Reading) -> bool:
    """Whether `rival` counts 1, 2, 3, … in one digit for each person, as in ann/1_left.jpg."""
    counts = {file: re.sub(r"^\D*", "", label) for file, label in rival.items()}
    starters = {people.get(file) for file, count in counts.items() if count == "1"}
    return starters >= set(people.values()) and all(len(count) == 1 for count in counts.values())


def _pairs(one: Reading, other: Reading) -> Reading:
    return {file: f"{one[file]}/{other[file]}" for file in one.keys() & other.keys()}


def _splits(rival: Reading, people: Reading) -> bool:
    """Whether `rival` gives two labels to the pictures of one of `people`."""
    pairs = _pairs(rival, people)
    return len(set(pairs.values())) > len({people[file] for file in pairs})
