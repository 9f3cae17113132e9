"""schemathesis against a real `examsmith serve`."""
