"""The YAML rule engine: loading, checking and running rules."""
