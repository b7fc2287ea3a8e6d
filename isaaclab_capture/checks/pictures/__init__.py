"""What the checks of pictures share: a few statistics, what follows from them, and evidence that an env has moved."""
