"""What the checks of numbers share."""
