"""OCI CLI calls, and where their ids and sizes come from."""
