"""Where images come from: scene sensors, observations and `render()`."""
