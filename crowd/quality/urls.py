from django.urls import include, path

from crowd.quality import views

staff = [
    path("volunteers/", views.volunteers, name="volunteers"),
    path("volunteers/<int:pk>/", views.volunteer, name="volunteer"),
    path("gold/", views.gold, name="gold"),
    path("quiz/", views.rules, name="rules"),
    path("experts/", views.experts, name="experts"),
]

app_name = "quality"
urlpatterns = [
    path("studio/campaigns/<slug:slug>/", include(staff)),
    path("campaigns/<slug:slug>/expert/", views.expert, name="expert"),
    path("campaigns/<slug:slug>/expert/<int:after>/", views.expert, name="expert"),
]
