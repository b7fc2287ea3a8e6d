"""Comparing what a deployed policy is shown with what it saw in training."""
