"""Text that stays text when a spreadsheet opens it."""

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = r"'*\s*[=+\-@]"
