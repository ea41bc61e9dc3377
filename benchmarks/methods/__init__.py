"""The classification methods and features, side by side."""
