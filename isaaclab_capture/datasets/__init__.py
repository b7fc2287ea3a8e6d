"""Recorded datasets: their formats, the dataset driver of the checks, and the export."""
