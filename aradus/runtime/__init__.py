"""Starting, checking and supervising the database, the web server and the workers."""
