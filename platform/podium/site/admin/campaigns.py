"""The operator's view of campaigns. It saves through the same use cases as the console."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from podium.campaigns import lifecycle
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.models import AuditEntry, Campaign, Phase, Team, Track
from podium.campaigns.phases import update_phase
from podium.campaigns.setup import delete_campaign_object, update_campaign, update_track
from podium.campaigns.teams import set_approval
from podium.site.admin.base import AtomicModelAdmin, ReadOnlyAdmin
from podium.web.forms import get_changed_values


class PhaseInline(admin.StackedInline):
    model, extra = Phase, 0
    readonly_fields = ("published", "references_released", "combination_closes")


class TrackInline(admin.TabularInline):
    model, extra = Track, 0


@admin.register(Campaign)
class CampaignAdmin(AtomicModelAdmin):
    list_display = ("name", "slug", "kind", "access")
    autocomplete_fields = ("organizers", "guests")
    inlines = (PhaseInline, TrackInline)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("kind",) if obj else ()

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        if change:
            update_campaign(campaign=obj, values=get_changed_values(form), by=request.user)
        else:
            obj.save()

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)
        for row_form in formset.initial_forms:
            stored_row = formset.model.objects.get(pk=row_form.instance.pk)
            values = get_changed_values(row_form)
            if row_form.instance in formset.deleted_objects:
                delete_campaign_object(stored_row, by=request.user)
            elif isinstance(stored_row, Phase):
                update_phase(phase=stored_row, values=values, by=request.user)
            else:
                update_track(track=stored_row, values=values, by=request.user)
        for row in formset.new_objects:
            row.save()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.instance.ensure_default_track()
        create_audit_entry(
            form.instance, request.user, "Edited the campaign in the site's administration."
        )


@admin.register(Team)
class TeamAdmin(AtomicModelAdmin):
    list_display = ("name", "campaign", "approved")
    list_filter = ("campaign", "approved")
    search_fields = ("name",)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("campaign",) if obj else ()

    def save_model(self, request: HttpRequest, obj: Team, form: Any, change: bool) -> None:
        lifecycle.lock_campaign(obj.campaign)
        if change and "approved" in form.changed_data:
            set_approval(team=obj, approved=obj.approved, by=request.user)
        obj.save()


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnlyAdmin):
    list_display = ("at", "campaign", "actor", "text")
    list_filter = ("campaign",)
