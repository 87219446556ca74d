"""Moderating a site: what the operator looks up, and what they order."""
