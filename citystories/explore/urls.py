from django.urls import include, path

from citystories.explore import collections_page, item_page, views

app_name = "explore"
urlpatterns = [
    path("collections/", collections_page.collections, name="collections"),
    path("collections/<slug:slug>/", views.collection, name="collection"),
    path("items/<int:pk>/", item_page.item, name="item"),
    path("search/", views.search_all, name="search"),
    path("", include("citystories.explore.pictures.urls")),
]
