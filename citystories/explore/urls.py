from django.urls import include, path

from citystories.explore import views

app_name = "explore"
urlpatterns = [
    path("collections/", views.collections, name="collections"),
    path("collections/<slug:slug>/", views.collection, name="collection"),
    path("items/<int:pk>/", views.item, name="item"),
    path("search/", views.search_all, name="search"),
    path("", include("citystories.explore.pictures.urls")),
]
