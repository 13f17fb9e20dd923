"""CSV, JSON, Parquet and xlsx: columns of text, and the role that each plays."""
