"""Reading saved pages, beside trafilatura."""
