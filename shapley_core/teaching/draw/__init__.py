"""Lesson 12: a dependence that is painted on a grid."""
