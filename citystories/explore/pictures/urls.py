from django.urls import path

from citystories.explore.pictures import views

urlpatterns = [
    path("search/picture/", views.example, name="example"),
    path("search/picture.jpg", views.uploaded_picture, name="uploaded-picture"),
    path("media/<int:pk>/tiles/<int:level>/<int:column>/<int:row>.jpg", views.tile, name="tile"),
]
