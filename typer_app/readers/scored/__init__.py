"""Alignments that another tool has scored."""
