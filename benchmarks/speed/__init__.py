"""A whole run, beside the stacks that people assemble for the same job."""
