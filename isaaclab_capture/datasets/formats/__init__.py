"""The built-in formats. Each is reached only through its entry point."""
