"""Decisive elements: the names and numbers that must arrive intact."""
