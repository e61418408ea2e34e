from django.urls import path, re_path

from podium.console import baselines, moderation, people, phases, setup, test_sets, updates

app_name = "console"
urlpatterns = [
    path("", setup.home, name="home"),
    path("settings/", setup.edit_settings, name="settings"),
    path("update/", updates.update_campaign, name="update"),
    path("export/", setup.export, name="export"),
    path("tracks/new/", setup.edit_track, name="new-track"),
    path("tracks/<int:pk>/", setup.edit_track, name="track"),
    path("datasets/new/", setup.new_dataset, name="new-dataset"),
    re_path(
        r"^delete/(?P<what>phase|track|dataset|test-set)/(?P<pk>[0-9]+)/$",
        setup.delete,
        name="delete",
    ),
    path("phases/new/", phases.edit_phase, name="new-phase"),
    path("phases/<int:pk>/", phases.edit_phase, name="phase"),
    path("phases/<int:pk>/publish/", phases.publish, name="publish"),
    path("phases/<int:pk>/release/", phases.release_references, name="release"),
    path("phases/<int:pk>/combination/", phases.open_combination, name="combination"),
    path("test-sets/new/", test_sets.new_test_set, name="new-test-set"),
    path("test-sets/<int:pk>/", test_sets.references, name="references"),
    path("test-sets/<int:pk>/lookalikes/", moderation.lookalikes, name="lookalikes"),
    path("test-sets/<int:pk>/baselines/", baselines.baselines, name="baselines"),
    path(
        "test-sets/<int:pk>/baselines/<int:run>/cancel/", baselines.cancel, name="cancel-baseline"
    ),
    path("rescore/", test_sets.rescore, name="rescore"),
    path("people/", people.people, name="people"),
    path("people/invitation/", people.renew_invitation, name="renew-invitation"),
    path("organizers/<int:pk>/remove/", people.remove_organizer, name="remove-organizer"),
    path("members/<int:pk>/remove/", people.remove_member, name="remove-member"),
    path("teams/<int:pk>/approve/", people.approve, name="approve"),
    path("teams/<int:pk>/grant/", people.grant, name="grant"),
    path("submissions/", moderation.submissions, name="submissions"),
    path("submissions/<int:pk>/", moderation.moderate, name="moderate"),
    path("queue/", moderation.queue, name="queue"),
    path("queue/<int:pk>/retry/", moderation.retry, name="retry"),
    path("audit/", moderation.audit, name="audit"),
]
