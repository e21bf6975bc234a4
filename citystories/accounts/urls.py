from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from citystories.accounts import views
from citystories.accounts.forms import SignInForm

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)

app_name = "accounts"
urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("sign-up/", views.sign_up, name="sign-up"),
    path("setup/<slug:secret>/", views.setup, name="setup"),
    path("password/<int:pk>/<slug:token>/", views.new_password, name="new-password"),
    path("account/", views.account, name="account"),
    path("language/", views.switch_language, name="language"),
    path("people/", views.people, name="people"),
    path("people/<int:pk>/", views.one_person, name="person"),
]
