from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """Argon2id at one of OWASP's settings. Django's own takes 100 MB for each person signing in."""

    memory_cost, time_cost, parallelism = 9216, 4, 1
