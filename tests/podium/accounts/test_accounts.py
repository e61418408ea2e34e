import re

from django.core import mail
from django.test import Client

from podium.accounts.models import ApiToken
from tests.support.clients import UserClient, read_body

SIGN_UP_FIELDS = {"username": "new", "email": "new@example.org", "password1": "a long pass phrase"}


def extract_last_mail_link():
    return re.search(r"http://testserver(\S+)", mail.outbox[-1].body)[1]


def test_without_mail_users_can_sign_up(site, client):
    client.post("/accounts/signup/", SIGN_UP_FIELDS)
    assert client.get("/account/").status_code == 200


def test_with_mail_an_address_must_be_verified(site, client, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    client.post("/accounts/signup/", SIGN_UP_FIELDS)
    assert client.get("/account/").status_code == 302
    client.post(extract_last_mail_link())
    assert client.get("/account/").status_code == 200


def test_a_password_is_reset_by_mail(site, client):
    user_client = UserClient("forgetful")
    client.post("/accounts/password/reset/", {"email": user_client.user.email})
    form_url = client.get(extract_last_mail_link()).url
    client.post(form_url, dict.fromkeys(("password1", "password2"), "another long phrase"))
    user_client.user.refresh_from_db()
    assert user_client.user.check_password("another long phrase")


def test_a_mixed_case_username_from_the_command_line_can_sign_in(site, client):
    UserClient("Admin", password="the right phrase")
    client.post("/accounts/login/", {"login": "Admin", "password": "the right phrase"})
    assert client.get("/account/").status_code == 200


def test_failed_logins_are_rate_limited(site, client):
    UserClient("guarded", password="the right phrase")
    for password in [*["wrong"] * 5, "the right phrase"]:
        page = client.post("/accounts/login/", {"login": "guarded", "password": password})
    assert "Too many failed login attempts" in read_body(page)


def test_sign_ups_are_rate_limited(site):
    statuses = [Client().post("/accounts/signup/", {}).status_code for _ in range(21)]
    assert statuses == [200] * 20 + [429]


def test_a_token_is_displayed_once_stored_hashed_and_revocable(owner):
    token = re.search(
        r"podium_[\w-]+", read_body(owner.web.post("/account/", {"name": "cluster"}))
    )[0]
    stored_token = ApiToken.objects.get(name="cluster")
    assert token not in str(vars(stored_token)) + read_body(owner.web.get("/account/"))
    api_client = Client(headers={"Authorization": f"Bearer {token}"})
    assert api_client.get("/api/v1/campaigns/iberian/team").status_code == 200
    owner.web.post(f"/account/tokens/{stored_token.pk}/revoke/")
    assert api_client.get("/api/v1/campaigns/iberian/team").status_code == 401


def test_only_the_operator_can_access_the_admin(organizer, campaign, owner):
    operator = UserClient("operator", is_staff=True, is_superuser=True)
    list_pages = [
        "accounts/user",
        "campaigns/team",
        "campaigns/auditentry",
        "submissions/submission",
    ]
    for page in [f"campaigns/campaign/{campaign.pk}/change", *list_pages]:
        assert operator.web.get(f"/admin/{page}/").status_code == 200
        assert organizer.web.get(f"/admin/{page}/").status_code == 302
