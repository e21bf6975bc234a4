from django.urls import path

from crowd.play import me, views, welcome

app_name = "play"
urlpatterns = [
    path("offers/<slug:token>/photo.jpg", views.Photo.as_view(), name="photo"),
    path("", welcome.home, name="home"),
    path("me/", me.me, name="me"),
    path("join/<slug:code>/", welcome.welcome, name="join"),
    path("campaigns/<slug:slug>/", welcome.welcome, name="welcome"),
    path("campaigns/<slug:slug>/cover.jpg", welcome.cover, name="cover"),
    path("campaigns/<slug:slug>/play/", views.play, name="play"),
]
