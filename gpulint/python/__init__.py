"""Reads the Python that a job launches. It is parsed, never imported."""
