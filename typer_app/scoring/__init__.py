"""Frames in, frames out: score transcripts with no store and no files."""
