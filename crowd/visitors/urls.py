from django.urls import path

from crowd.visitors import doors, own, share

app_name = "visitors"
urlpatterns = [
    path("me/profile/", own.profile, name="profile"),
    path("me/card/", own.card, name="card"),
    path("me/data/", own.data, name="data"),
    path("me/data.json", own.download, name="download"),
    path("me/class/", doors.class_page, name="class"),
    path("card/<slug:secret>/", doors.card_sign_in, name="card-sign-in"),
    path("kiosk/next/", doors.next_visitor, name="next-visitor"),
    path("kiosk/end/", doors.end_kiosk, name="end-kiosk"),
    path("kiosk/<slug:secret>/", doors.start_kiosk, name="kiosk"),
    path("class/", doors.join_class, name="class-join"),
    path("class/<slug:code>/", doors.join_class, name="class-code"),
    path("teacher/<slug:secret>/", doors.class_page, name="teacher"),
    path("studio/campaigns/<slug:slug>/share/", share.share, name="share"),
    path("studio/campaigns/<slug:slug>/share/<int:pk>/close/", share.close, name="close"),
    path("studio/campaigns/<slug:slug>/share/<int:pk>/poster/", share.poster, name="poster"),
]
