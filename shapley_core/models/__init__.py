"""What gives an output: formulas, the catalogue of test functions, and the running of any model."""
