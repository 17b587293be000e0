"""Telling people apart by the names of files and folders."""

import re
import unicodedata
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fr_teach as fr

THREE = ["alice", "bob", "carol"]
IDS = ["001", "002", "003", "004", "005", "006"]
UNKNOWN = ["an2i", "boland", "zhangwei"]  # in no list of given names
FULL = ["John_Smith", "John_Doe", "Mary_Smith", "Ana_Lima", "Al_Gore"]


def layout(pattern, people, *others):
    """{path: person}, for every person as {0} with every choice of the other fields."""
    return {pattern.format(*row): row[0] for row in product(people, *(others or ["123"]))}


def load(names, folder="./", **options):
    """{path: label} of a set in which every file is another picture of two pixels."""
    files = {folder + name: b"P5 2 1 255 " + bytes(divmod(i, 256)) for i, name in enumerate(names)}
    faces = fr.load_faces(files, **options)
    numbers = (255 * faces.images[:, 0] @ (256, 1)).round().astype(int)
    return dict.fromkeys(names) | {
        list(names)[i]: label for i, label in zip(numbers, faces.labels.tolist(), strict=True)
    }


CLEAR = {
    "a set beside me": layout("att_faces/{}/{}.pgm", ["s1", "s2", "s3", "s4", "s5"])
    | layout("{}/IMG_{}.jpg", ["me"]),
    "a banner": layout("dataset/{}/{}.jpg", THREE[:2]) | {"docs/banner.png": None},
    "a logo": layout("dataset/{}/{}.jpg", THREE[:2]) | {"website/logo.png": None},
    "numbers first": layout("{1}_{0}.jpg", THREE, ["01", "02"]),
    "numbers before full names": layout("{1}_{0}.jpg", FULL, ["01", "02"]),
    "a running number first": {f"{i}_{who}.jpg": who for i, who in enumerate(4 * THREE)},
    "numbers before names and moods": layout("{1}_{0}_{2}.jpg", THREE, "12", ["sad", "happy"]),
    "trips in a person's folder": layout("{}/{}_{}.jpg", THREE, ["oslo", "rome"], "12"),
    "conditions in French": layout("{}/{}.jpg", IDS, ["neutre", "sourire", "lunettes"]),
    "numbered faces": layout("{}_{}.jpg", ["face_1", "face_2"]),
    "trips": layout("{}/{}/{}.jpg", THREE, ["oslo", "rome"], "12"),
    "clips": {f"{who}/VID_{i}/{j}.jpg": who for i, who in enumerate(3 * FULL) for j in "12"},
    "Japanese surnames": layout("{}/{}_0{}.jpg", ["佐藤", "鈴木"], ["正面", "笑顔"], "12"),
    "roll numbers": layout("{}_{}.jpg", ["21BCE1197", "21BCE1139", "22BCE1031"]),
    "initials and trials": layout(
        "{}_trial0{}_{}.png", ["AB", "DK", "EL", "JS"], "123", ["rest", "task"]
    ),
    "angles": layout("{}/yaw{}.png", ["ID001", "ID002"], ["-60", "-45", "+45"]),
    "BIWI": layout("{}/frame_0000{}_rgb.png", ["01", "02"], "345"),
    "MS-Celeb-1M": layout("{}/{}-FaceId-0.jpg", ["m.010bk0", "m.015t56"], ["107", "65", "62"]),
    "NimStim": layout("{}_{}_{}.BMP", ["01F", "20M"], ["AN", "FE", "SA"], "CO"),
    "unknown names, one picture a condition": layout("{}/{}.jpg", UNKNOWN, ["正面", "笑顔"]),
    "subject, pose and light": layout("{}_P0{}_L{}.png", ["S001", "S002", "S003"], "12", "12"),
    "names that are months": layout("{}/IMG_{}.jpg", ["April", "June", "May"]),
    "split": layout("{1}/{0}_{2}.jpg", THREE, ["train_set", "test_set"], "12"),
    "sexes": layout("women/{}/{}.jpg", ["alice", "carol"]) | layout("men/{}/{}.jpg", ["bob"]),
    "discs": layout("dvd1/data/images/{}/{}.ppm", IDS[:3])
    | layout("dvd2/data/images/{}/{}.ppm", IDS[3:]),
    "case": layout("train/{}/{}.jpg", THREE) | {"test/Alice/1.jpg": "alice"},
    "full names": layout("{}_{}.jpg", ["john_smith", "john_doe"], ["left"]),
    "full names, posed": layout("{}_{}.jpg", FULL, ["left", "right", "above"]),
    "moods": layout("{}_{}_{}.jpg", THREE, ["happy", "sad", "bored"], "12"),
    "mood folders": layout("{1}/{0}_1.jpg", THREE, ["happy", "sad", "bored", "proud"]),
    "numbered moods": layout("{}_{}.jpg", IDS, ["happy", "sad", "bored"]),
    "places": layout("{}_{}.jpg", THREE, ["oslo", "rome"]) | {"cover.jpg": None},
    "years": layout("{}/{}/{}.jpg", THREE, ["2019", "2020", "2021", "2022"], "12"),
    "outings": layout("{}/{}_{}.jpg", THREE, ["beach", "party", "oslo"], "12"),
    "subfolder": layout("{}/{}.jpg", THREE) | layout("{}/oslo/{}.jpg", ["bob"], "123456"),
    "students": layout("{}/{}.jpg", ["student1", "student2", "face3", "Happy"]),
    "sittings": layout("{}/{}_{}.jpg", THREE, "1234", ["left", "right"]),
    "frames of videos": layout("{}/video{}_frame{}.jpg", THREE, "1234", "12"),
    "bursts": layout("{}/IMG_00{}_{}.jpg", THREE, "1234", "12"),
    "renamed by Windows": layout("{} ({}).jpg", IDS),
    "one each": layout("{}/IMG_0001.jpg", [f"person {i}" for i in range(30)]),
    "three splits": layout("{1}/{0}/{2}.jpg", IDS, ["train", "val", "test"], "12"),
    "AR": layout("{}-{}.bmp", [f"{s}-{i}" for s in "mw" for i in IDS], ["01", "02", "14"]),
    "CACD": {f"{20 + i}_{who}_000{j}.jpg": who for i, who in enumerate(3 * FULL) for j in "12"},
    "CASIA": layout("{}/00{}.jpg", ["0000045", "0000099"]),
    "CK+": layout("{0}/{1}/{0}_{1}_0000000{2}.png", ["S005", "S010"], IDS, "12"),
    "CMU faces": layout("{0}/{0}_{1}_sad_open.pgm", ["an2i", "boland", "ch4f"], ["left", "up"]),
    "CMU faces, flat": layout("{}_{}_sad_open_4.pgm", ["an2i", "boland"], ["left", "up"]),
    "colour FERET": layout(
        "dvd1/data/images/{0}/{0}_{1}_{2}.ppm", IDS, ["930831", "940128"], ["fa", "fb"]
    ),
    "colour FERET, flat": layout("{}_{}_{}.ppm", IDS, ["930831", "940128"], ["fa", "fb"]),
    "faces94": layout("female/{0}/{0}.{1}.jpg", ["9336923", "anpage"])
    | layout("malestaff/{0}/{0}.{1}.jpg", ["anonym", "tony"]),
    "FEI": layout("originalimages_part1/{}-0{}.jpg", "12")
    | layout("originalimages_part2/{}-0{}.jpg", ["51", "52"]),
    "Georgia Tech": layout("gt_db/{}/0{}.jpg", ["s01", "s02"]),
    "Georgia Tech, cropped": layout("{}_0{}.jpg", ["s01", "s02"]),
    "IMM": layout("{}-{}m.jpg", ["01", "02"]),
    "JAFFE": {
        f"{who}.{mood}.{i}.tiff": who
        for i, (who, mood) in enumerate(product(["KA", "KL", "YM"], ["AN1", "AN2", "HA1", "NE1"]))
    },
    "KDEF": layout("{0}/{0}{1}.JPG", ["AF01", "AF02", "AM01"], ["ANS", "ANHL", "HAS"]),
    "LFW": layout("lfw/{0}/{0}_000{1}.jpg", FULL, "1") | layout("lfw/{0}/{0}_000{1}.jpg", FULL[:1]),
    "LFW, a surname that is a common word": layout("{}_000{}.jpg", [*FULL, "John_Day"]),
    "LFW, flat": layout("{}_000{}.jpg", FULL, "1") | layout("{}_000{}.jpg", FULL[:1]),
    "UMIST": layout("{0}/face/{0}00{1}.pgm", ["1a", "1b", "1c"]),
    "VGGFace2": layout("train/{}/0{}_0{}.jpg", ["n000002", "n000003"], IDS, "1"),
    "YouTube Faces": layout("{0}/{1}/{1}.{2}.jpg", FULL, "03", "12"),
    "Yale B and me": layout("CroppedYale/{0}/{0}_P00A+00{1}E+00.pgm", ["yaleB01", "yaleB02"])
    | layout("{}/{}.jpg", ["me"]),
}
SMALL = [
    {"alice_01.jpg": "alice", "Alice_02.JPG": "alice", "alice_3": "alice", "bob-1.png": "bob"},
    {"alice1.jpg": "alice", "alice (2).jpg": "alice", "alice.jpg": "alice", "bob 1.jpg": "bob"},
    {"Mary_Jane_0001.jpg": "Mary_Jane", "Mary_Jane.jpg": "Mary_Jane", "Mary_Ann_1.jpg": "Mary_Ann"},
    {"s1_1.pgm": "s1", "s1_2 copy.pgm": "s1", "s10_1 (1).pgm": "s10", "s10_2-Copy1.pgm": "s10"},
    {"1_1.png": "1", "01-2.png": "01", "m-001-01.bmp": "m-001", "person_2_05.png": "person_2"},
    {"ann_smile.jpg": "ann", "ann_sad.jpg": "ann", "bo.smile": "bo", "bo.sad": "bo"},
    {"ann_2024-03-09 10.15.jpg": "ann", "bo_IMG_1234.HEIC": "bo", "bo_07_left.jpg": "bo"},
    {"张伟1.jpg": "张伟", "محمد_2.jpg": "محمد", "Ζωή_3.jpg": "Ζωή", "$x$_1.jpg": "$x$"},
    {"ann_1.jpg": "ann", "bo_1.jpg": "bo", "IMG_1234.jpg": None},
    {"train/ann/1.jpg": "ann", "test/ann/2.jpg": "ann", "train/Val/1.jpg": "Val"},
    {"train/ann_1.jpg": "ann", "test/ann_2.jpg": "ann", "test/bo_1.jpg": "bo"},
    {"ann/beach/IMG_1.jpg": "ann", "ann/IMG_2.jpg": "ann", "bo/beach/IMG_1.jpg": "bo"},
    {"cover.jpg": None, "all/ann/1.jpg": "ann", "all/bo/1.jpg": "bo"},
    {"Fall2003/02463d550.jpg": "02463", "Spring2004/02463d7.JPG": "02463", "x/04201d3": "04201"},
    {"subject01.gif": "subject01", "subject01.sad.gif": "subject01", "subject02.wink": "subject02"},
    {"yaleB01/yaleB01_P00A+000E+00.pgm": "yaleB01", "me/1.jpg": "me"},
]
# Most of these have a twin of the same shape in which another reading is the right one.
OPEN = {
    "numbers before unknown names": layout("{1}_{0}.jpg", UNKNOWN, ["01", "02"]),
    "unknown names on trips": layout("{1}/{0}_{2}.jpg", UNKNOWN, ["oslo", "rome"], "12"),
    "towns with people's names": layout("{}/{}_{}.jpg", THREE, ["florence", "milan"], "12"),
    "place first": layout("{1}_{0}.jpg", THREE, ["oslo", "rome"]),
    "codes in numbered folders": layout("{1}/{0}_{2}.jpg", ["s1", "s2"], "123", "12"),
    "full names, numbered on trips": layout("{}_{}_{}.jpg", FULL, ["oslo", "rome"], "12"),
    "numbers and unknown words": layout("{}_{}.jpg", IDS, ["ernst", "froh"]),
    "teams": layout("red/{}/{}.jpg", THREE[:2]) | layout("blue/{}/{}.jpg", THREE[2:]),
    "unknown names, trips inside": layout("{}/{}/{}.jpg", UNKNOWN, ["oslo", "rome"], "12"),
    "two kinds of camera": layout("{1}/{0}/{1}_{0}_0{2}.bmp", IDS, ["vis", "nir"], "12"),
    "trip folders": layout("{1}/{0}_{2}.jpg", THREE, ["oslo", "rome"], "12"),
    "trip names": layout("{}_{}_{}.jpg", THREE, ["oslo", "rome"], "12"),
    "numbered sittings": layout("{1}/{0}/{2}.jpg", "123", "12", "12"),
    "sites": layout("north/{}_{}.jpg", IDS[:3]) | layout("south/{}_{}.jpg", IDS[3:]),
    "an unknown set beside me": layout("essex/{}/{}.pgm", IDS) | layout("{}/{}.jpg", ["me"]),
    "numbered people on trips": layout("{1}/{0}_{2}.jpg", IDS, ["oslo", "rome"], "12"),
    "mood first": layout("{1}_{0}.jpg", THREE, ["happy", "sad", "bored"]),
    "folders of one": {f"{i}/{who}.jpg": who for i, who in enumerate(2 * THREE)},
    "full names on trips": layout("{}_{}.jpg", FULL, ["oslo", "rome"]),
    "AgeDB": {f"{i}_{who}_{i + 20}_f.jpg": who for i, who in enumerate(5 * THREE)},
    "CK+, flat": layout("{}_{}_0000000{}.png", ["S005", "S010"], IDS, "12"),
    "FG-NET": layout("{}A0{}.JPG", IDS),
    "grey FERET": layout("{}{}010_930831.tif", IDS, ["fa", "fb"]),
    "Indian faces": layout("{}/{}.jpg", ["males/1", "males/2", "females/1", "females/2"]),
    "KDEF, flat": layout("{}{}.JPG", ["AF01", "AF02", "AM01"], ["ANS", "HAS"]),
    "MUCT": layout("{}q{}-fn.jpg", ["i000", "i001", "i002"], "abc"),
    "Multi-PIE, flat": layout("{}_01_01_{}_0{}.png", IDS, ["051", "140"], "12"),
    "PIE by pose": layout("{1}/{0}_{2}.jpg", IDS, ["c05", "c27"], "12"),
    "RaFD": layout("Rafd{1}_{0}_Kid_male_{2}_left.jpg", IDS, ["000", "090"], ["sad", "happy"]),
}


@pytest.mark.parametrize("people", [*CLEAR.values(), *SMALL], ids=[*CLEAR, *range(len(SMALL))])
def test_clear_layouts_give_the_right_people(people):
    assert load(people) == people


@pytest.mark.parametrize(
    "people", [THREE, FULL, ["José", "Ольга"], ["s1", "s2"], ["person_1", "person_2"]]
)
@pytest.mark.parametrize(
    "name",
    [
        "0{1}-0{2}",
        "{1}_{2}",
        "00{1}_left",
        "oslo{1}_{2}",
        "face_{1}_{2}",
        "IMG_{1}_x{2}",
        "{3}_{1}",
        "{3}",
    ],
)
def test_a_folder_with_a_persons_name_outweighs_numbers_and_other_words(people, name):
    people = layout(f"{{0}}/{name}.jpg", people, "1234", "12", ["urlaub", "playa", "lab"])
    assert load(people) == people


@pytest.mark.parametrize("people", OPEN.values(), ids=OPEN)
def test_open_layouts_are_refused_and_the_right_reading_can_be_pasted(people):
    with pytest.raises(ValueError, match="Pass one of these") as error:
        load(people)
    arguments = re.findall(r'\n  (person="[^"]+")', str(error.value))
    assert people in [load(people, **eval(f"dict({argument})")) for argument in arguments]


@pytest.mark.parametrize(
    "names",
    [
        "IMG_1234.jpg IMG_1235.jpg IMG_E1235.jpg DSC_0001.JPG DSC00012.JPG",
        "photos/IMG_1234.jpg photos/PXL_20240101_101500123.jpg photos/P1010001.JPG",
        "20240101_101500.jpg 20240102_111500.jpg 2024-01-03_1.jpg",
        "IMG-20240101-WA0001.jpg IMG-20240102-WA0002.jpg signal-2024-01-02-101500.jpg",
        "1.png 2.png 3.png",
        " ".join(layout("P0{}_{}/{}.jpg", "1234", ["talk", "read"], "12")),
        "beach.jpg party.jpg",
        "holiday_1.jpg holiday_2.jpg",
        "9B1DEB4D-3B7D-4BAD-9BDD-2B0D7B3DCB6D.jpg 1B9D6BCD-BBFD-4B2D-9B5D-AB8DFBBD4BE1.jpg",
        "image_0001.jpg image_0002.jpg image_0003.jpg",  # Caltech
        "000001.jpg 000002.jpg 000003.jpg",  # CelebA
        "25_0_1_20170116174525125.jpg 25_0_1_20170116174525126.jpg 31_1_0_20170116174525127.jpg",
        "train/happy/1.jpg train/happy/2.jpg train/sad/1.jpg test/sad/2.jpg",
        " ".join(f"{chr(97 + i) * 4}_1.jpg" for i in range(20)),
    ],
)
def test_names_that_tell_nobody_apart(names):
    with pytest.raises(ValueError, match="person= a function.*alice_01.jpg") as error:
        load(names.split())
    assert any(name in str(error.value) for name in names.split())


def test_a_function_names_the_people_or_leaves_a_file_out():
    names = ["a7.jpg", "b7.jpg", "c8.jpg", "d9.jpg"]
    people = load(names, person=lambda path: None if "9" in path else int(path[-5]))
    assert list(people.values()) == [7, 7, 8, None]


@pytest.mark.parametrize("person", ["folder 9", "surname", 2, ["a", "b"], list, lambda path: None])
def test_a_bad_person_argument_is_refused(person):
    with pytest.raises(ValueError, match="person"):
        load(["ann/1.jpg", "bo/1.jpg"], person=person)


@pytest.mark.filterwarnings("ignore:.*the folders were taken")
@pytest.mark.parametrize("people", [["Ann", "王芳"], ["test1", "Ann", "Bo"], ["1", "2"]])
@pytest.mark.parametrize(
    "files", ["IMG_0001.jpg", "oslo_1.jpg oslo_2.jpg rome_1.jpg", "subject01.sad subject02.sad"]
)
def test_in_an_album_the_folder_is_the_person(people, files):
    album = layout("{}/{}", people, files.split())
    assert load(album, folder="") == album


def test_an_album_says_when_its_file_names_disagree_and_passes_over_splits():
    with pytest.warns(UserWarning, match='person="name"'):
        load(OPEN["trip folders"], folder="")
    assert load(CLEAR["split"], folder="") == CLEAR["split"]


def test_light_angles():
    def faces(*names):
        return fr.load_faces({name: b"P5 1 1 255 " + bytes([i]) for i, name in enumerate(names)})

    facepix = faces("darklight/Clip01_darklight_-10.png", "darklight/Clip02_darklight_5.png")
    assert facepix.labels.tolist() == ["Clip01", "Clip02"]
    assert facepix.lights.tolist() == [[-10, 0], [5, 0]]
    yale = faces("YALEB01_P00A+035E-20.PGM", "YALEB01_P00A+050E+00.PGM")
    assert yale.lights.tolist() == [[35, -20], [50, 0]]


def nfc(name):
    return unicodedata.normalize("NFC", name)


LETTERS = st.text(st.characters(categories=["L", "S"], min_codepoint=128), min_size=1)


@given(st.lists(LETTERS, min_size=2, max_size=5, unique_by=lambda name: nfc(name).casefold()))
def test_a_folder_in_any_script_names_its_person(people):
    people = layout("{}/IMG_{}.jpg", map(nfc, people))
    assert load(people) == people
