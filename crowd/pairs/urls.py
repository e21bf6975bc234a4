from django.urls import path

from crowd.pairs import views

app_name = "pairs"
urlpatterns = [
    path("campaigns/<slug:slug>/pairs/", views.play, name="play"),
    path("together/<slug:code>/", views.invitation, name="invitation"),
]
