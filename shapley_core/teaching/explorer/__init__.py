"""The Explorer's settings, and everything that it computes from one."""
