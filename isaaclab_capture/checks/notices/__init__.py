"""The checks behind the health report: what is odd in every env from the start, and may well be meant."""
