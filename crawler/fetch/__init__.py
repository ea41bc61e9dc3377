"""Polite, bounded HTTP that stays off private networks."""
