"""The queries that read a store, by topic."""
