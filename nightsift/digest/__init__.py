"""A user's new hits as one mail: composed, rendered, queued and sent."""
