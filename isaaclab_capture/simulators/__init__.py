"""What is known of each simulator."""
