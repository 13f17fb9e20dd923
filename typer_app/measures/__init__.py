"""What is counted on a finished alignment. `registry` lists the measures.

Reports read names and settings from here, so this file imports nothing: Polars is slow to load.
"""
