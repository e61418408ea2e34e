from evaluation.corpus import File
from podium.bundles.test_set_files import add_reference
from tests.support.example import CORRECTED, FAIR, REFERENCE, encode_lines


def test_a_generated_reference_name_does_not_overwrite_an_existing_reference(organizer, test_set):
    for filename, segments in (("ca-3.txt", CORRECTED), ("ca.txt", FAIR)):
        file = File(filename, encode_lines(segments))
        add_reference(test_set=test_set, file=file, replaced_name="", by=organizer.user)
    references = test_set.get_latest_scoring_version().load_references()
    assert references == {"ca": REFERENCE, "ca-3": CORRECTED, "ca-4": FAIR}
