from django.urls import path

from crowd.play import daily_page, me, views, welcome

picture = welcome.Picture.as_view()

app_name = "play"
urlpatterns = [
    path("offers/<slug:token>/photo.jpg", views.Photo.as_view(), name="photo"),
    path("", welcome.home, name="home"),
    path("mix/", welcome.mix, name="mix"),
    path("daily/", daily_page.challenge, name="daily"),
    path("me/", me.me, name="me"),
    path("join/<slug:code>/", welcome.welcome, name="join"),
    path("campaigns/<slug:slug>/", welcome.welcome, name="welcome"),
    path("join/<slug:code>/cover.jpg", picture, name="join-cover"),
    path("join/<slug:code>/examples/<int:pk>.jpg", picture, name="join-example"),
    path("campaigns/<slug:slug>/cover.jpg", picture, name="cover"),
    path("campaigns/<slug:slug>/examples/<int:pk>.jpg", picture, name="example"),
    path("campaigns/<slug:slug>/play/", views.play, name="play"),
]
