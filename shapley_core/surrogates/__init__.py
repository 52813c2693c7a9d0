"""Cheap stand-ins for a model, fitted to runs that exist. Nothing here runs a model."""
