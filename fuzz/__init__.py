"""Made-up input for every parser that Examsmith has of its own."""
