"""Measurements of the product on public data. docs/benchmarks.md has the commands and figures."""
