"""Ways in besides an account: kiosks, classes and personal cards."""
