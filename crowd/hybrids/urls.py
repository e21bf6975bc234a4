from django.urls import URLPattern

app_name = "hybrids"
urlpatterns: list[URLPattern] = []
