"""Hypotheses joined to their references and metadata."""
