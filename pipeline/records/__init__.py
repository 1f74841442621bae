"""What ties a document to the business records that were written from it."""
