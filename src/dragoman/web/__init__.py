"""The conversation page, and the HTTP and WebSocket interface behind it."""
