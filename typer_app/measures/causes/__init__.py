"""Give every error one cause. A cause describes the text, and changes no count."""
