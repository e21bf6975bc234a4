from django.urls import path

from crowd.rewards import views

app_name = "rewards"
urlpatterns = [
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("leaderboard/listing/", views.listing, name="listing"),
    path("teams/", views.all_teams, name="teams"),
    path("teams/new/", views.new_team, name="new-team"),
    path("teams/leave/", views.leave_team, name="leave-team"),
    path("teams/<int:pk>/", views.team, name="team"),
    path("teams/<int:pk>/join/", views.join_team, name="join-team"),
    path("teams/<int:pk>/remove/", views.remove_team, name="remove-team"),
    path("campaigns/<slug:slug>/thanks/", views.thanks, name="thanks"),
    path("me/certificate/", views.certificate, name="certificate"),
]
