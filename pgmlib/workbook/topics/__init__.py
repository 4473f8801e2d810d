"""The checkers. Each computes its own verdict on any graph or model, so practice problems use them too."""
