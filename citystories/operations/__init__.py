"""Keeping an installation alive: backups, checks, jobs, mail, and the institution's own look."""
