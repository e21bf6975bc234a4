from django.urls import path

from citystories.knowledge import views

app_name = "knowledge"
urlpatterns = [
    path("entities/<int:pk>/", views.entity, name="entity"),
    path("collections/<slug:slug>/names/", views.index, name="index"),
    path("collections/<slug:slug>/linking/", views.linking, name="linking"),
    path("collections/<slug:slug>/linking/correct/", views.correct, name="correct"),
    path("collections/<slug:slug>/linking/corrections/<int:pk>/undo/", views.undo, name="undo"),
    path(
        "collections/<slug:slug>/linking/names/<int:pk>/remove/", views.remove_name, name="remove"
    ),
]
