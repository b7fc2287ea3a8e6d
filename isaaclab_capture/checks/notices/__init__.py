"""The checks behind the health report: facts of a task that are nearly always a mistake, but may be meant."""
