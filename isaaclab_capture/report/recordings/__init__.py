"""Short stretches with all their values, for the player: of incidents, endings and findings."""
