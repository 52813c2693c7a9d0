"""Shares of an event that plain runs would seldom meet: find where it happens, and sample from there."""
