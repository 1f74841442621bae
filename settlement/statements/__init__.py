"""A supplier's statement, checked line by line against our bills. Checking writes nothing."""
