"""How a document or a typed-in form becomes a bill, a version of one, or evidence for one."""
