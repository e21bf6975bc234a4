"""Removing the sample, from the studio's page or over the API."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from citystories.accounts.permissions import MayCurate, person, requires
from crowd.sample.loading import remove_sample


@require_POST
@requires("curate")
def remove(request: HttpRequest) -> HttpResponse:
    remove_sample(by=person(request))
    messages.success(request, _("The sample is removed."))
    return redirect("studio:home")


class Sample(APIView):
    permission_classes = [MayCurate]

    @extend_schema(responses={204: None}, tags=["collections"])
    def delete(self, request: Request) -> Response:
        """Remove the sample collection, its campaigns and its simulated volunteers."""
        remove_sample(by=person(request))
        return Response(status=204)
