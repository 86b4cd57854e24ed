"""The chats of Copilot in VS Code."""
