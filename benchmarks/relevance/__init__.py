"""The filter on the alert tasks, beside its peers."""
