"""What the figures mean: scorecards, comparisons and the gate, in words that all outputs share."""
