"""An upload that contains several directions of a tabular kind."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds import get_kind

KIND = get_kind("quality-estimation")
SOURCES = [
    KIND.read_corpus(direction, File("s", b"a\tb\n"), []).source for direction in ("en-de", "ro-en")
]


def make_zip(members):
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return File("all.zip", data.getvalue())


def test_members_are_matched_to_the_direction_in_their_name():
    upload = make_zip({"RO_EN/predictions.txt": "1", "run.en-de.txt": "2", "README.md": "Ours."})
    outputs = KIND.read_outputs(upload, SOURCES)
    assert {output.direction: output.segments for output in outputs} == {
        "ro-en": ["1.0"],
        "en-de": ["2.0"],
    }


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"run.txt": "1"}, "not clear which test set"),
        ({"a.en-de.txt": "1", "b.en-de.txt": "2"}, "more than one output for en-de"),
        ({"README": "Ours.", "paper.pdf": ""}, "holds no output"),
    ],
)
def test_an_ambiguous_upload_is_rejected(members, message):
    with pytest.raises(InputError, match=message):
        KIND.read_outputs(make_zip(members), SOURCES)


def test_duplicate_reference_names_get_a_suffix():
    corpus = KIND.read_corpus("en-de", None, [File("gold.txt", b"1"), File("gold.tsv", b"2")])
    assert corpus.references == {"gold": ["1.0"], "gold+": ["2.0"]}
