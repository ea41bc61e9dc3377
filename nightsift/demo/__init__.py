"""Two nights of the real pipeline against fictional sites on loopback."""
