"""Words as a person sees them: lines, phrases, neighbours and tables. Nothing here knows a document type."""
