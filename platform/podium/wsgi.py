from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from evaluation.formats.documents import build_plain_source
from evaluation.kinds.translation.checks import check_output
from podium.startup import start_django

start_django()
# Every view and the language identifier are loaded once, before the server forks.
get_resolver().check()
check_output(["Una frase prou llarga per a la prova."], build_plain_source("es-ca", ["Una frase."]))
application = WSGIHandler()
