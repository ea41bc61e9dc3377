"""From a web page to a document."""
