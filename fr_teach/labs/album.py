"""Lesson 12: an album of checked photos, and who is in each. `uploads` puts it on the screen."""

import io
import unicodedata
from collections import deque
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from fr_teach.checks import Array
from fr_teach.data import repeats
from fr_teach.data.align import Alignment, NoSingleFace, align_face
from fr_teach.data.decoding import read_header, read_picture
from fr_teach.data.loading import load_faces
from fr_teach.labs.kit import cached
from fr_teach.plots.style import COLOUR

KEPT_SIDE, THUMBNAIL_SIDE = 2048, 144
MOST_PEOPLE, MOST_PHOTOS, MOST_UNDOS, LONGEST_NAME = 12, 300, 20, 60
SLASH = "\N{DIVISION SLASH}"  # looks like "/", but divides no name into two folders

_ids = count(1)


@dataclass(eq=False)
class Person:
    """One row of the album. Phones call every file IMG_1234, so only its row says who is in it."""

    typed: str = ""
    id: int = field(default_factory=_ids.__next__)


@dataclass(eq=False, repr=False)
class CheckedPhoto:
    """A photo's grey pixels, with its aligned face or the reason why it has none."""

    file: str
    pixels: bytes
    thumbnail: bytes
    steps: Alignment | None
    note: str
    fingerprint: Array  # This and the file's encoding tell a copy from another shot.
    encoding: str
    id: int = field(default_factory=_ids.__next__)


def check_photo(file: str, data: bytes) -> CheckedPhoto:
    """Find the face, as `load_faces` will. The place and time that a phone records are dropped."""
    picture = read_picture(io.BytesIO(data), file)
    picture.thumbnail((KEPT_SIDE, KEPT_SIDE))
    try:
        steps = align_face(picture)
        note = "smaller faces ignored" if steps.bystanders else ""
    except NoSingleFace as problem:
        steps, note = None, str(problem)
    thumbnail = _encode(_thumbnail(picture, steps), "jpeg")
    fingerprint, encoding = repeats.thumbnail(picture), str(read_header(io.BytesIO(data), file))
    pixels = _encode(picture, "ppm")
    return CheckedPhoto(file, pixels, thumbnail, steps, note, fingerprint, encoding)


class Album:
    """People and their photos. Removing, moving and starting again can be undone."""

    def __init__(self, n_people: int = 3, undos: int = MOST_UNDOS) -> None:
        self.people = [Person() for _ in range(n_people)]
        # Replaced, never changed in place: a running cell may read it while a photo arrives.
        self.owners: dict[CheckedPhoto, Person] = {}
        self._history: deque[tuple[str, list[Person], dict[CheckedPhoto, Person]]]
        self._history = deque(maxlen=undos)

    def name(self, person: Person) -> str:
        typed = unicodedata.normalize("NFC", person.typed[:LONGEST_NAME])
        printable = " ".join(typed.encode(errors="ignore").decode().split())
        return printable or f"Friend {self.people.index(person) + 1}"

    def photos_of(self, person: Person) -> list[CheckedPhoto]:
        return sorted((p for p, who in self.owners.items() if who is person), key=lambda p: p.id)

    def usable(self, person: Person) -> list[CheckedPhoto]:
        return [photo for photo in self.photos_of(person) if photo.steps]

    def files(self) -> dict[str, bytes]:
        """The usable photos by number, since a file's own name could suggest another person."""
        photos = [(person, photo) for person in self.people for photo in self.usable(person)]
        return {
            f"{self.name(person).replace('/', SLASH)}/{number}": photo.pixels
            for number, (person, photo) in enumerate(photos, 1)
        }

    def missing(self) -> str:
        """What must change before a recogniser can be trained and tested, if anything."""
        people = [person for person in self.people if self.photos_of(person)]
        if len({self.name(person).casefold() for person in people}) < len(people):
            return "Two rows have the same name. Give each person a name of their own."
        if few := [self.name(person) for person in people if len(self.usable(person)) < 2]:
            return (
                f"Add photos of {' and '.join(few)}. Everyone needs two in which a face is found: "
                "one to learn from, and one to test on."
            )
        if len(people) < 2:
            return "Upload photos of at least two people."
        if not _read_as_people(tuple(self.files())):
            return 'Choose plainer names: one cannot name a folder of photos, as ".old" cannot.'
        return ""

    def add_person(self) -> None:
        if len(self.people) >= MOST_PEOPLE:
            raise ValueError(f"The album holds at most {MOST_PEOPLE} people.")
        self.people = [*self.people, Person()]

    def add(self, person: Person, photo: CheckedPhoto) -> None:
        if original := self._original(photo):
            raise ValueError(
                f"{photo.file} was not added: it repeats {original.file}, which is under "
                f"{self.name(self.owners[original])}."
            )
        self.owners = self.owners | {photo: person}

    def move(self, photo: CheckedPhoto, person: Person) -> None:
        self._remember(f"moving {photo.file}", [photo])
        self.owners = self.owners | {photo: person}

    def remove(self, photos: list[CheckedPhoto]) -> None:
        what = photos[0].file if len(photos) == 1 else f"{len(photos)} photos"
        self._remember(f"removing {what}", photos)
        self.owners = {p: who for p, who in self.owners.items() if p not in photos}

    def start_again(self) -> None:
        self._remember("starting again", list(self.owners))
        self.owners, self.people = {}, Album().people

    @property
    def last_change(self) -> str:
        """What `undo` would take back, in words."""
        return self._history[-1][0] if self._history else ""

    def undo(self) -> None:
        """Take back the last change. Photos and names that came after it stay."""
        if not self._history:
            return
        _, people, owners = self._history.pop()
        if people[0] not in self.people:
            self.people = people + [p for p in self.people if p.typed or self.photos_of(p)]
        for photo, person in owners.items():
            if photo in self.owners or not self._original(photo):  # unless it was uploaded again
                self.owners = self.owners | {photo: person}

    def _remember(self, change: str, photos: list[CheckedPhoto]) -> None:
        self._history.append((change, self.people, {p: self.owners[p] for p in photos}))

    def _original(self, photo: CheckedPhoto) -> CheckedPhoto | None:
        """The photo in the album that this one repeats, even if it was resized or saved again."""
        photos = [*self.owners, photo]
        fingerprints = np.stack([p.fingerprint for p in photos])
        first = photos[repeats.originals(fingerprints, np.array([p.encoding for p in photos]))[-1]]
        return None if first is photo else first


@cached(1)
def _read_as_people(files: tuple[str, ...]) -> bool:
    """Whether `load_faces` takes these files' folders for the people. It is tried on noise."""
    noise = np.random.default_rng(0).integers(256, size=(len(files), 8, 8), dtype=np.uint8)
    pictures = (_encode(Image.fromarray(pixels), "ppm") for pixels in noise)
    try:
        labels = load_faces(dict(zip(files, pictures, strict=True))).labels
    except ValueError:
        return False
    return sorted(map(str, labels)) == sorted(file.partition("/")[0] for file in files)


def _thumbnail(picture: Image.Image, steps: Alignment | None) -> Image.Image:
    """The photo with the crop's outline on it, and the crop beside it."""
    scale = THUMBNAIL_SIDE / max(picture.size)
    small = picture.resize([max(1, round(scale * side)) for side in picture.size]).convert("RGB")
    if steps is None:
        return small
    outline = (scale * steps.corners).ravel().tolist()
    ImageDraw.Draw(small).polygon(outline, outline=COLOUR["band"], width=3)
    crop = ImageOps.contain(Image.fromarray(steps.crop), (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    both = Image.new("RGB", (THUMBNAIL_SIDE + crop.width, THUMBNAIL_SIDE))
    both.paste(ImageOps.pad(small, (THUMBNAIL_SIDE, THUMBNAIL_SIDE)))
    both.paste(crop, (THUMBNAIL_SIDE, 0))
    return both


def _encode(picture: Image.Image, kind: str) -> bytes:
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()
