"""`check-buffer` beside other dataset linters, on the same LeRobot files."""
