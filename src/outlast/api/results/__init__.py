"""The types of the reports that a `Project` returns. Each module is generated from its report's JSON Schema."""
