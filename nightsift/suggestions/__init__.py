"""What a topic could change to find more, and less noise."""

from nightsift.suggestions.advice import refresh
from nightsift.suggestions.answers import accept, dismiss
from nightsift.suggestions.finds import Yield, yields

__all__ = ["Yield", "accept", "dismiss", "refresh", "yields"]
