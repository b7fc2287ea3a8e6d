"""What the other folders say about data: arrays, fields, steps, episodes, findings and the options."""
