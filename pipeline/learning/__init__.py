"""What an organization learns from its own reviews: templates, calibration, audits and accuracy."""
