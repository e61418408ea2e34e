from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from podium.accounts.models import ApiToken
from podium.accounts.tokens import issue_token
from podium.web.requests import UserRequest, bind_form


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]


@login_required
def show_account(request: UserRequest) -> HttpResponse:
    form, token = bind_form(TokenForm, request), None
    if form.is_valid():
        token = issue_token(user=request.user, name=form.cleaned_data["name"])
        form = TokenForm()
    context = {"form": form, "new_token": token, "tokens": request.user.api_tokens.all()}
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=pk).delete()
    return redirect("account")
