"""One pass of a topic through the flow, a file to a stage."""
