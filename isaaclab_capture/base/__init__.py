"""Plumbing that knows nothing of envs or frames: errors, messages, plugins, files and threads."""
