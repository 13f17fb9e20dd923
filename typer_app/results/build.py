"""What `build` and `demo` give back.

A build's own record has exactly the public keys, so its fields are documented where it is made.
"""

from typer_app.publish import Built

__all__ = ["Built"]
