"""From typed text to claims: `latex` spells it in Unicode, `tokens` cuts it up, `formulas` finds the
relations, `syntax` and `terms` make a tree of each side, and `claims` runs them all. `writing` goes back to text."""
