"""The kinds of answer, each with a small grammar. Nothing is evaluated, and what is ambiguous is `Unreadable`."""
