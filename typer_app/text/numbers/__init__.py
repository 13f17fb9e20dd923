"""Numbers: how a language writes them, what they are worth, and how they are spelled out."""
