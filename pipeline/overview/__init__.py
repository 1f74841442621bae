"""What the pipeline adds to the home page, to mailed notices and to the demo."""
