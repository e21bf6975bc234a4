from django.urls import path

from citystories.archive import import_views, views

app_name = "archive"
urlpatterns = [
    path("import/", import_views.new_import, name="import"),
    path("import/<int:pk>/", import_views.import_status, name="import-status"),
    path("import/<int:pk>/changes/", import_views.import_changes, name="import-changes"),
    path("import/<int:pk>/pair/", import_views.import_pair, name="import-pair"),
    path("import/<int:pk>/<int:problem>.jpg", import_views.import_thumbnail, name="import-thumb"),
    path("import/<int:pk>/stop/", import_views.import_stop, name="import-stop"),
    path("import/<int:pk>/discard/", import_views.import_discard, name="import-discard"),
    path("collections/<slug:slug>/access/", views.collection_access, name="access"),
    path("collections/<slug:slug>/duplicates/", views.duplicates, name="duplicates"),
    path("collections/<slug:slug>/settings/", views.collection_settings, name="settings"),
    path("collections/<slug:slug>/export.<slug:format>", views.export, name="export"),
    path("media/<int:pk>/<slug:size>.jpg", views.media, name="media"),
    path("media/<int:pk>/file", views.media_file, name="media-file"),
    path("media/<int:pk>/original", views.media_original, name="media-original"),
]
