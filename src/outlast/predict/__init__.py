"""The evaluator: applies catalogue records to a snapshot, and knows no harness."""
