from django.urls import path

from crowd.sample import views

app_name = "sample"
urlpatterns = [
    path("sample/remove/", views.remove, name="remove"),
    path("api/v1/sample/", views.Sample.as_view()),
]
