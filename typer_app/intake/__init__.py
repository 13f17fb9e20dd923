"""From files to stored runs: the steps that join the readers, the scorer and the store."""
