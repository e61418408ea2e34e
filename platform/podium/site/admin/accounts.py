from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth import admin as auth_admin

from podium.accounts.models import User

# The admin's own login form would bypass the rate limit.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = "Podium administration"


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ("username", "email", "can_organize", "is_superuser")
    list_editable = ("can_organize",)
    fieldsets = (*(auth_admin.UserAdmin.fieldsets or ()), ("Podium", {"fields": ("can_organize",)}))
