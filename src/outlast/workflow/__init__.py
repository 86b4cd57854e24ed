"""What a team does with predictions: gate changes on them, and mend what they find."""
