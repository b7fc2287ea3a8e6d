"""Pages that open from disk: one for a run (`run`), and one for a checked dataset (`dataset`)."""
