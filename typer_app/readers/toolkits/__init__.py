"""The transcripts and manifests of speech toolkits."""
