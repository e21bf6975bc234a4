from django.urls import path

from citystories.curation.views import curating, giving, inbox, remembering

app_name = "curation"
urlpatterns = [
    path("collections/<slug:slug>/curate/", curating.collection, name="collection"),
    path("collections/<slug:slug>/curate/change/", curating.change, name="change"),
    path("collections/<slug:slug>/curate/stop/", curating.stop, name="stop"),
    path("collections/<slug:slug>/curate/gifts/", curating.accept_gifts, name="accept-gifts"),
    path("items/<int:pk>/curate/", curating.item, name="item"),
    path("items/<int:pk>/curate/thumb.jpg", curating.binned_thumb, name="binned-thumb"),
    path("suggestions/<int:pk>/", curating.suggestion, name="suggestion"),
    path("items/<int:pk>/report/", inbox.report, name="report"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/reports/<int:pk>/", inbox.close, name="close-report"),
    path("inbox/gifts/<int:pk>/", inbox.moderate, name="moderate"),
    path("items/<int:pk>/memories/", remembering.tell, name="tell"),
    path("inbox/memories/<int:pk>/", remembering.decide, name="decide-memory"),
    path("inbox/memories/<int:pk>/correct/", remembering.correct, name="correct-memory"),
    path("give/", giving.give, name="give"),
    path("gifts/", giving.own_gifts, name="gifts"),
    path("gifts/<int:pk>/withdraw/", giving.withdraw, name="withdraw"),
]
