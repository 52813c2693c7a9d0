"""Tables of observations: reading them, and Shapley effects from their rows."""
