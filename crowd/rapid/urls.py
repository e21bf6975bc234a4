from django.urls import path

from crowd.rapid import views

app_name = "rapid"
urlpatterns = [path("campaigns/<slug:slug>/rapid/", views.play, name="play")]
