from django.urls import path

from citystories.archive import views

app_name = "archive"
urlpatterns = [
    path("import/", views.new_import, name="import"),
    path("import/<int:pk>/", views.import_status, name="import-status"),
    path("import/<int:pk>/stop/", views.import_stop, name="import-stop"),
    path("import/<int:pk>/discard/", views.import_discard, name="import-discard"),
    path("collections/<slug:slug>/settings/", views.collection_settings, name="settings"),
    path("collections/<slug:slug>/export.<slug:format>", views.export, name="export"),
    path("media/<int:pk>/<slug:size>.jpg", views.media, name="media"),
    path("media/<int:pk>/file", views.media_file, name="media-file"),
    path("media/<int:pk>/original", views.media_original, name="media-original"),
]
