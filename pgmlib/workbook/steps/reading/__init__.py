"""From typed text to claims: `latex` spells it in Unicode, `tokens` cuts it up, `claims` finds the relations in
it, and `syntax` makes a tree of each side."""
