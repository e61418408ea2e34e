"""Importing finished outputs as submissions."""

from collections import Counter, defaultdict
from functools import partial

from django.utils import timezone

from evaluation.errors import InputError
from podium.accounts.models import User
from podium.bundles.merging import FieldValues, MergeItem, ThreeWayMerger
from podium.bundles.reading import LoadedOutput
from podium.bundles.validation import create_row, get_values, locate_errors
from podium.campaigns.lifecycle import authorize_board_change
from podium.campaigns.models import Campaign, Team, TestSet, Track
from podium.campaigns.models.team import fold_name
from podium.submissions import intake
from podium.submissions.changes import correct_submission
from podium.submissions.models import Submission, Upload
from podium.submissions.primary import query_primary_ids

_COLUMNS = ("description", "tokenized", "status", "reason")


def merge_outputs(
    merger: ThreeWayMerger,
    test_set: TestSet,
    test_set_item: MergeItem,
    outputs: list[LoadedOutput],
    by: User | None,
) -> dict[str, Submission]:
    """Return the submissions by the path of their file."""
    submissions_by_id = test_set.submissions.select_related("team", "track").in_bulk()
    unmatched: defaultdict[str, list[Submission]] = defaultdict(list)
    for candidate in submissions_by_id.values():
        unmatched[candidate.segments_sha256].append(candidate)
    read_values = partial(
        _read_values, primary_pks=set(query_primary_ids(test_set.submissions.all()))
    )
    occurrences: Counter[tuple[str, ...]] = Counter()
    submissions = {}
    for output in outputs:
        table = output.table
        occurrences[identity := (table.team, output.system, output.segments_sha256)] += 1
        values = table.get_explicit_values(*_COLUMNS, "primary", "received")
        item = MergeItem(
            "output",
            f"{table.team} / {output.system} for {test_set}",
            values | ({"track": table.track} if table.track else {}),
            (test_set_item.name, *identity, occurrences[identity]),
        )
        candidates = unmatched[output.segments_sha256]
        submission = submissions_by_id.get(merger.get_recorded_id(item)) or _match_output(
            output, candidates
        )
        if submission in candidates:
            candidates.remove(submission)
        with locate_errors(table.file or output.system):
            submission = merger.merge_item(
                item,
                submission,
                read=read_values,
                create=partial(submit_output, test_set, output),
                update=partial(_update_submission, by=by),
            )
        if submission:
            submissions[table.file] = submission
    return submissions


def submit_output(test_set: TestSet, output: LoadedOutput) -> Submission:
    authorize_board_change(test_set.phase)
    table, campaign = output.table, test_set.campaign
    team = find_team(campaign, table.team) or create_row(Team(campaign=campaign, name=table.team))
    values = table.get_explicit_values(*_COLUMNS) | {"system": output.system}
    _validate_values(values)
    upload = Upload.objects.create(
        team=team,
        filename=output.filename,
        sha256=output.sha256,
        received_at=table.received or timezone.now(),
    )
    return intake.create_submission(
        upload=upload,
        test_set=test_set,
        track=_get_track(campaign, table.track),
        segments_sha256=output.segments_sha256,
        origin=output.origin,
        charged=False,
        chosen_at=upload.received_at if table.primary else None,
        **values,
    )


def find_team(campaign: Campaign, name: str) -> Team | None:
    teams = campaign.teams
    return teams.filter(name=name).first() or teams.filter(name_key=fold_name(name)).first()


def _match_output(output: LoadedOutput, candidates: list[Submission]) -> Submission | None:
    """Match by content where no import is recorded. The team may have renamed its system."""
    table = output.table
    team_candidates = [
        candidate
        for candidate in candidates
        if fold_name(candidate.team.name) == fold_name(table.team)
    ]
    matches = [
        candidate for candidate in team_candidates if candidate.received_at == table.received
    ]
    matches += [candidate for candidate in team_candidates if candidate.system == output.system]
    return next(iter(matches), None)


def _read_values(submission: Submission, primary_pks: set[int]) -> FieldValues:
    return get_values(submission, _COLUMNS) | {
        "track": submission.track.name,
        "primary": submission.chosen_at is not None and submission.pk in primary_pks,
        "received": submission.received_at,
    }


def _update_submission(submission: Submission, values: FieldValues, by: User | None) -> None:
    columns = {name: values[name] for name in _COLUMNS if name in values}
    _validate_values(columns)
    if "track" in values:
        columns["track"] = _get_track(submission.campaign, values["track"])
    if "primary" in values:
        columns["chosen_at"] = timezone.now() if values["primary"] else None
    if "received" in values:
        columns["received_at"] = values["received"]
    correct_submission(submission=submission, values=columns, by=by)


def _validate_values(values: FieldValues) -> None:
    excluded_fields = [field.name for field in Submission._meta.fields if field.name not in values]
    Submission(**values).clean_fields(exclude=excluded_fields)


def _get_track(campaign: Campaign, name: str) -> Track:
    tracks = campaign.tracks
    if track := (tracks.filter(name=name) if name else tracks.filter(combination=False)).first():
        return track
    raise InputError(f"There is no track “{name}”.")
