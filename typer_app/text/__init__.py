"""Normalizers: the declared, versioned rules that turn a transcript into tokens."""
