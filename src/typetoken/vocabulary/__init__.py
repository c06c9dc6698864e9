"""Distilling every word above a count."""
