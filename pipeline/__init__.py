"""From a stored file to decided values: documents, runs, proposals, decisions, tasks and the inbox."""
