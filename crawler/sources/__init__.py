"""Search APIs and feeds, behind one interface."""
