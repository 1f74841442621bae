"""From the signals behind a value to the share of such values that turn out right."""
