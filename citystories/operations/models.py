from django.db import models

from citystories.accounts.models import User


class MailAddress(models.Model):
    """Optional, and apart from `User`, whose row is read for every answer."""

    user = models.ForeignKey(User, models.CASCADE, related_name="mail_addresses")
    address = models.EmailField(db_index=True, help_text="In lower case.")
    is_confirmed = models.BooleanField(default=False)
    mailed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user"], name="one_mail_address")]
