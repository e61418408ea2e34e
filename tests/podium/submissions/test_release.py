import io
from datetime import timedelta
from zipfile import ZipFile

from django.utils import timezone

from tests.support.clients import drain_jobs, read_body, update_row
from tests.support.example import FAIR, GOOD, POOR


def test_outputs_are_released_anonymously_and_combinations_rank_with_the_best_single_system(
    owner, rival, organizer, phase, test_set
):
    owner.submit(POOR, system="first")
    owner.submit(GOOD, system="second")
    rival.submit(FAIR)
    release_path = f"manage/phases/{phase.pk}/combination/"
    assert "still upload" in read_body(organizer.post_form(release_path, closes_date="2099-01-01"))
    assert owner.get("test-sets/es-ca/outputs").status_code == 404

    update_row(phase, closes=timezone.now() - timedelta(seconds=1))
    organizer.post_form(release_path, closes_date="2099-01-01")
    names = ZipFile(io.BytesIO(rival.get("test-sets/es-ca/outputs").content)).namelist()
    assert sorted(names) in (
        ["test/S1-1.txt", "test/S1-2.txt", "test/S2-1.txt"],
        ["test/S1-1.txt", "test/S2-1.txt", "test/S2-2.txt"],
    )

    assert rival.upload(GOOD, track="main").status_code == 409
    rival.submit(POOR, track="combination", system="mixed")
    organizer.post_form(f"manage/test-sets/{test_set.pk}/baselines/", systems="combination-mbr")
    drain_jobs()
    systems = {row["system"] for row in rival.get_rows("track=combination")}
    assert systems == {"second", "mixed", "combination-mbr"}, test_set.baselines.get().log
