from django.urls import path

from crowd.explanations import views

app_name = "explanations"
urlpatterns = [path("items/<int:pk>/ask/", views.ask, name="ask")]
