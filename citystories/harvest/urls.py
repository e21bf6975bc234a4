from django.urls import path

from citystories.harvest import views

app_name = "harvest"
urlpatterns = [
    path("harvest/", views.new_harvest, name="new"),
    path("harvest/<int:pk>/", views.harvest_status, name="status"),
]
