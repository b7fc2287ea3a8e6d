"""Thin translations between the capture core and RL libraries; each module has `wrap(env, log_dir, args)`."""
