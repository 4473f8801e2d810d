"""Reading answers as people type them. Nothing here is evaluated, and what is ambiguous is `Unreadable`."""
