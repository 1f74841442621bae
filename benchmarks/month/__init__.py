"""A simulated month of an importer's post, through the real operations. See docs/touchless.md."""
