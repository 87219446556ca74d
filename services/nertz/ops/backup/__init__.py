"""Copies a whole site into a file, and back."""
