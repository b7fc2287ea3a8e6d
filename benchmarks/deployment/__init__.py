"""`check-deployment` on control loops in plain MuJoCo, correct and with planted mistakes."""
