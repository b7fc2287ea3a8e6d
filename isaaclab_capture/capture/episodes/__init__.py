"""Whole episodes of all envs: their returns, lengths and causes of ending."""
