"""What the Explorer and each lesson compute and draw. A lesson's folder has the name of its page."""
