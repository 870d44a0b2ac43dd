"""What a job launches: wrappers, launchers, programs, modules and frameworks."""
