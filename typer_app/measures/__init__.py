"""What is counted from a finished alignment: one module or folder for each measure."""
