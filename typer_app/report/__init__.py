"""Sections, each with its query and that query's rows, for the terminal and the site alike."""
