"""The rules that judge whole episodes, most of them against the other episodes of the check."""
