"""Comparing periods or authors."""
