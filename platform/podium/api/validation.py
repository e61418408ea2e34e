from django.forms import BaseForm

from evaluation.errors import InputError


def validate_form[FormT: BaseForm](form: FormT) -> FormT:
    """Return `form` or raise its errors, so that the API validates as the pages do."""
    if not form.is_valid():
        raise InputError(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form
