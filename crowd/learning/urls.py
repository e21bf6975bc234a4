from django.urls import path

from crowd.learning import views

app_name = "learning"
urlpatterns = [
    path("studio/campaigns/<slug:slug>/models/", views.model, name="model"),
    path("studio/campaigns/<slug:slug>/review/doubts/", views.second_look, name="doubts"),
]
