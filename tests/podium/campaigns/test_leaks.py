"""Requests every route in every role, and searches the responses for hidden data."""

import random
import re
from itertools import product
from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from evaluation.corpus import File
from evaluation.kinds import DEFAULT_KIND, KIND_PACKAGES, get_baselines
from podium.baselines.availability import start_baseline
from podium.bundles.importing import import_campaign
from podium.bundles.sources import ZipBundle
from podium.campaigns.teams import join_team
from podium.common import files
from tests.support import example
from tests.support.clients import UserClient, attach_file, drain_jobs, read_body, update_row
from tests.support.example import FAIR, GOOD, REFERENCE_MARKER, SOURCE, encode_lines
from tests.support.synthetic import make_texts

# Only these URLs may return the references, and only to an organizer.
REFERENCE_URL_PATTERN = re.compile(r"/(references|compare|export)/?$")
SYNTHETIC_MANIFEST = """
slug = "synthetic"
name = "Synthetic"
kind = "{kind_name}"
phases = [{{ name = "test", opens = 2025-01-01 }}]
test_sets = [{{ direction = "es-ca", source = "source.txt", references = ["reference.txt"] }}]
"""


class CampaignData(NamedTuple):
    archive: File
    own_output: list[str]
    rival_output: list[str]
    unconfirmed_output: list[str]
    training_files: dict[str, list[str]]  # by form field
    reference_pattern: re.Pattern[str]  # matches text that only the references contain


def make_example_data():
    """The example has documents and domains, which a synthetic test set lacks."""
    training_files = {"first": example.read_demo_lines("train.es.txt")}
    archive = example.build_bundle(phase="submissions_per_direction = 3")
    return CampaignData(archive, GOOD, FAIR, SOURCE, training_files, re.compile(REFERENCE_MARKER))


def make_synthetic_data(kind_name):
    generator = random.Random(0)
    (source, reference, wrong), training = (make_texts(kind_name, generator) for _ in range(2))
    members = [
        File("campaign.toml", SYNTHETIC_MANIFEST.format(kind_name=kind_name).encode()),
        File("source.txt", encode_lines(source)),
        File("reference.txt", encode_lines(reference)),
    ]
    # Tokens are searched as well as lines, since HTML and JSON may split or escape a line.
    public_text = "\n".join([*source, *wrong, *training.source, *training.reference])
    fragments = [text for line in reference for text in (line, *line.split())]
    secrets = [re.escape(text) for text in fragments if text not in public_text]
    return CampaignData(
        files.create_zip("bundle.zip", members),
        own_output=wrong,
        rival_output=wrong,
        unconfirmed_output=wrong,  # a repeated output needs confirmation
        training_files={"first": training.source, "second": training.reference},
        reference_pattern=re.compile(rf"(?:{'|'.join(secrets)})(?!\w)"),
    )


@pytest.fixture
def kind_name():
    return DEFAULT_KIND


@pytest.fixture
def campaign_data(kind_name):
    return make_example_data() if kind_name == DEFAULT_KIND else make_synthetic_data(kind_name)


@pytest.fixture
def campaign(site, campaign_data):
    return import_campaign(bundle=ZipBundle(campaign_data.archive)).campaign


def iterate_routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from iterate_routes(pattern.url_patterns, route)
        elif not route.startswith(("admin/", "accounts/")):  # defined by Django and allauth
            yield route


def select_baseline(kind_name):
    """Return the first system that needs no training, or else the first system."""
    entries = get_baselines(kind_name)
    systems = [system for system, entry in entries.items() if not entry.runs_program]
    return min(systems, key=lambda system: entries[system].needs_training)


@pytest.fixture
def urls(campaign, campaign_data, phase, test_set, owner, rival, organizer):
    """Each route, formatted with the primary key of every object in the campaign."""
    submissions = [
        owner.submit(campaign_data.own_output, system="own"),
        rival.submit(campaign_data.rival_output, system="rival-system"),
    ]
    upload_response = owner.upload(campaign_data.unconfirmed_output, confirm=False)
    assert upload_response.status_code == 202
    uploads = {field: attach_file(lines) for field, lines in campaign_data.training_files.items()}
    organizer.post_form(
        "manage/datasets/new/", name="d", direction="es-ca", role="train", **uploads
    )
    baseline = start_baseline(test_set=test_set, system=select_baseline(campaign.kind), by=None)
    drain_jobs()
    baseline.refresh_from_db()
    assert baseline.state == "done", baseline.log
    rows = [*submissions, baseline, phase, test_set, owner.team, campaign.datasets.get()]
    parameter_values = {
        "slug": [campaign.slug],
        "direction": ["es-ca"],
        "pk": {upload_response.json()["id"], *(row.pk for row in rows)},
        "run": [baseline.pk],
        "index": [0],
        "code": [campaign.invitation],
        "suffix": ["csv", "json", "md", "tex"],
        "name": ["intervals", "significance", "progress"],
        "object_type": ["test-set"],
    }
    paths = ["/admin/", "/admin/submissions/submission/"]
    for route in iterate_routes():
        template = re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", r"{\1\2}", route)
        names = re.findall(r"{(\w+)}", template := re.sub(r"[$^]", "", template))
        for arguments in product(*(parameter_values[name] for name in names)):
            paths.append("/" + template.format(**dict(zip(names, arguments, strict=True))))
    formats = campaign.kind_instance.source_formats
    return paths + [f"/{campaign.slug}/es-ca/source/?format={name}" for name in formats]


@pytest.fixture
def users_by_role(campaign, owner, rival, organizer):
    teammate = UserClient("teammate", campaign)
    other_organizer = UserClient("other", campaign, can_organize=True)
    join_team(team=owner.team, user=teammate.user)
    import_campaign(bundle=ZipBundle(example.build_bundle("another")), by=other_organizer.user)
    return {"visitor": None, "teammate": teammate, "rival": rival, "other": other_organizer}


def request_urls(user_client, urls, methods=("get", "post")):
    """Yield the URL, status and text of each response, and roll back each request's changes."""
    for url, method in product(urls, methods):
        client = (
            Client() if not user_client else user_client.api if "/api/" in url else user_client.web
        )
        with transaction.atomic():
            response = getattr(client, method)(url)
            transaction.set_rollback(True)
        assert response.status_code < 500, url
        yield url, response.status_code, read_body(response)


def find_matching_urls(user_client, urls, pattern, methods=("get",)):
    return {
        url for url, _, text in request_urls(user_client, urls, methods) if pattern.search(text)
    }


@pytest.mark.parametrize("kind_name", KIND_PACKAGES)
def test_no_url_returns_a_hidden_reference(urls, users_by_role, organizer, campaign_data):
    pattern = campaign_data.reference_pattern
    for role, user_client in users_by_role.items():
        for url, status, text in request_urls(user_client, urls):
            assert not pattern.search(text), (role, url)
            if "/manage/" in url:
                assert status in (302, 404, 405), (role, url)
    # Positive control: the same requests find the references where they are returned.
    matching_urls = find_matching_urls(organizer, urls, pattern, ("get", "post"))
    assert len(matching_urls) >= 3
    assert all(REFERENCE_URL_PATTERN.search(url) for url in matching_urls), matching_urls


def test_no_url_returns_a_score_of_a_blind_phase(urls, users_by_role, phase, organizer):
    scores = [score for row in organizer.get_rows() for score in row["scores"].values()]
    score_texts = {text for score in scores for text in (f"{score:.2f}", f"{score:.9f}"[:7])}
    pattern = re.compile(rf"(?<![\d:])(?:{'|'.join(map(re.escape, score_texts))})")
    assert len(find_matching_urls(users_by_role["teammate"], urls, pattern)) > 8
    update_row(phase, visibility="blind")
    for role, user_client in users_by_role.items():
        assert find_matching_urls(user_client, urls, pattern) == set(), role


def test_no_url_names_a_rival_in_an_anonymous_phase(urls, users_by_role, phase):
    pattern, roles = re.compile("rival", re.IGNORECASE), ("visitor", "teammate", "other")
    for role in roles:  # positive control, which also fills the page cache with named boards
        assert len(find_matching_urls(users_by_role[role], urls, pattern)) > 8, role
    update_row(phase, visibility="anonymous")
    for role in roles:
        assert find_matching_urls(users_by_role[role], urls, pattern) == set(), role


@pytest.mark.parametrize("access", ["draft", "invitation"])
def test_a_private_campaign_is_invisible_to_non_members(urls, users_by_role, campaign, access):
    update_row(campaign, access=access, name="Unannounced")
    urls_without_code = [url for url in urls if campaign.invitation not in url]
    for role in ("visitor", "other"):
        for url, status, text in request_urls(users_by_role[role], urls_without_code, ["get"]):
            assert "Unannounced" not in text
            assert status != 200 or campaign.slug not in url, (role, url)
