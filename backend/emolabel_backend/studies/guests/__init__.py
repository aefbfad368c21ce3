"""People who label on the backend's own page: their places, their tasks, and their answers' way to Label Studio."""
