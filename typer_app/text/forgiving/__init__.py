"""What is forgiven after alignment: one module for each kind, and `kinds` to list them."""
