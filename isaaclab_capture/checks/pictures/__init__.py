"""What the checks of pictures share."""
