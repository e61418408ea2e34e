from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter

from podium.api.router import api, handle_not_found
from podium.console.creation import add_campaign
from podium.site import (
    accounts,
    campaigns,
    comparison,
    downloads,
    health,
    leaderboards,
    samples,
    submissions,
    teams,
    uploads,
)


class DirectionConverter(StringConverter):
    regex = "[a-z]{2,3}(?:[-_][A-Za-z0-9_-]+)?"  # matches no page name, such as `data`


register_converter(DirectionConverter, "direction")

board_urls = [
    path("", leaderboards.show_board, name="board"),
    path("table.<slug:suffix>", leaderboards.export_board, name="export"),
    path("<slug:name>.svg", leaderboards.show_chart, name="chart"),
    path("compare/", comparison.compare_systems, name="compare"),
    path("source/", downloads.download_source, name="source"),
    path("references/", downloads.download_references, name="references"),
    path("outputs/", downloads.download_released_outputs, name="released-outputs"),
    path("sample/", samples.download_sample, name="sample"),
]
campaign_urls: list[URLPattern | URLResolver] = [
    path("<direction:direction>/", include(board_urls)),
    path("", campaigns.show_campaign, name="campaign"),
    path("results/", leaderboards.show_overview, name="overview"),
    path("data/", downloads.show_data, name="data"),
    path("data/<int:pk>/<int:index>/", downloads.download_dataset, name="dataset"),
    path("baselines/<int:pk>/", downloads.download_baseline, name="baseline"),
    path("invitation/<slug:code>/", campaigns.accept_invitation, name="accept-invitation"),
    path("team/", teams.show_team, name="team"),
    path("team/join/<slug:code>/", teams.join_team, name="join-team"),
    path("team/invitation/", teams.renew_invitation, name="renew-invitation"),
    path("team/leave/", teams.leave_team, name="leave-team"),
    path("upload/", uploads.upload_file, name="upload"),
    path("upload/<int:pk>/", uploads.confirm_upload, name="confirm-upload"),
    path("submissions/", submissions.show_dashboard, name="dashboard"),
    path("submissions/<int:pk>/", submissions.show_submission, name="submission"),
    path("submissions/<int:pk>/original/", submissions.download_original, name="original"),
    path("submissions/<int:pk>/primary/", submissions.choose_primary, name="choose-primary"),
    path("submissions/<int:pk>/withdraw/", submissions.withdraw_submission, name="withdraw"),
    path("manage/", include("podium.console.urls")),
]
urlpatterns = [
    path("", campaigns.show_home, name="home"),
    path("health", health.check_health, name="health"),
    path("metrics", health.export_metrics, name="metrics"),
    path("new/", add_campaign, name="new-campaign"),
    path("account/", accounts.show_account, name="account"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls),
    path("<slug:slug>/", include(campaign_urls)),
]
handler404 = handle_not_found
