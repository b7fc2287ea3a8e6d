"""The live driver of the checks: the flight recorder, and incidents with their evidence."""
