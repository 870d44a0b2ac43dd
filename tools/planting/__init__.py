"""The faults that plant_faults.py plants. Nothing here imports gpulint, so its blind spots cannot pick the places."""
