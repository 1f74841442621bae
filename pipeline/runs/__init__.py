"""The stages that take a file from arrival to record."""
