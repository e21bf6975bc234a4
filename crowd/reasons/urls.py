from django.urls import path

from crowd.reasons import views

app_name = "reasons"
urlpatterns = [path("studio/campaigns/<slug:slug>/review/why/", views.explanation, name="why")]
