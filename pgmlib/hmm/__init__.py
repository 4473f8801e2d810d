"""Hidden Markov models: the model, its emissions, forward-backward, Viterbi and Baum-Welch."""
