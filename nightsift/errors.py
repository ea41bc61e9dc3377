"""The application's errors. Each message is one line that names the cause and the remedy."""


class NightsiftError(Exception):
    """The root of them."""


class UsageError(NightsiftError):
    """A request that can't be carried out as it stands. Nothing was changed."""


class EncoderError(NightsiftError):
    """The sentence encoder can't be had. The work goes on with words alone."""


class SendError(NightsiftError):
    """A mail did not go out."""


class RefusedMailError(SendError):
    """The mail server will never take this mail."""


class MailServerError(SendError):
    """No mail can go out for now."""
