"""What dependence breaks."""
