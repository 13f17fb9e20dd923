"""Timed transcripts: the segments of a recording, with their times and speakers."""
