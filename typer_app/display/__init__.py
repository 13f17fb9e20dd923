"""Reports as plain text, notebook HTML, LaTeX and charts. It decides and words nothing."""
