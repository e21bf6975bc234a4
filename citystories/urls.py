from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

api = [
    path("", include("citystories.accounts.api")),
    path("", include("citystories.archive.api")),
    path("", include("citystories.explore.api")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("", include("citystories.accounts.urls")),
    path("", include("citystories.archive.urls")),
    path("", include("citystories.explore.urls")),
]
