"""Nightsift searches for you every night, and mails only what is new and relevant."""
