"""From a collection to the files that other programs read."""
