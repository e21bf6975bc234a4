"""Kiosks and classes. Each owns a link, which invites its people and counts their work."""

import secrets

from django.db import models
from django.utils import timezone

from citystories.accounts.models import User
from crowd.campaigns.models import Link, new_secret

# As in RFC 8628: no digit to mistake for a letter, and no vowel to spell a word with.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 8


def new_class_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _letter in range(CODE_LENGTH))


class Kiosk(models.Model):
    link = models.OneToOneField(Link, models.CASCADE, related_name="kiosk")
    secret = models.CharField(max_length=32, unique=True, default=new_secret)


class SchoolClass(models.Model):
    link = models.OneToOneField(Link, models.CASCADE, related_name="school_class")
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_class_code)
    secret = models.CharField(
        max_length=32, unique=True, default=new_secret, help_text="Of the teacher's page."
    )
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.link.label

    @property
    def is_open(self) -> bool:
        return self.link.is_active and timezone.now() < self.expires_at

    @property
    def spelled(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"


class Pupil(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="pupil")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="pupils")
