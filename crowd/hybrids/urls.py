from django.urls import path

from crowd.hybrids import views

STAFF = "studio/campaigns/<slug:slug>/hybrid/"

app_name = "hybrids"
urlpatterns = [
    path(STAFF, views.choose, name="choose"),
    path(f"{STAFF}advice/", views.advice, name="advice"),
    path(f"{STAFF}switching/", views.switch, name="switching"),
    path(f"{STAFF}side-questions/", views.ask_on_the_side, name="side-questions"),
    path(f"{STAFF}transparency/", views.show_the_guess, name="transparency"),
    path("campaigns/<slug:slug>/comparisons/", views.compare, name="compare"),
    path("campaigns/<slug:slug>/companion/", views.enter_side_questions, name="companion"),
]
