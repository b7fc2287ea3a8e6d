"""Detectors of bad data, shared by live training and by datasets."""
