"""Results as text, Markdown, HTML, JSON and SARIF."""
