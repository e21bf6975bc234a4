from django.urls import path

from crowd.decks import staff, views

app_name = "decks"
urlpatterns = [
    path("cards/", views.home, name="home"),
    path("cards/decks/<int:pk>/like/", views.like, name="like"),
    path("cards/decks/<int:pk>/play/", views.start, name="start"),
    path("cards/<int:pk>/", views.draw, name="draw"),
    path("cards/rounds/<int:pk>/", views.result, name="result"),
    path("studio/decks/", staff.manage, name="manage"),
    path("studio/decks/<int:pk>/", staff.deck, name="deck"),
    path("studio/decks/<int:pk>/delete/", staff.delete_deck, name="delete"),
    path("studio/decks/cards/<int:pk>/remove/", staff.remove_card, name="remove-card"),
]
