"""The Transformer of "Attention Is All You Need" (Vaswani et al., 2017).

Read in this order: config, probe, attention, layers, positions, network, decoding.
Then, beyond the paper: sampling, variants, halves (BERT and GPT-2) and recurrent (an LSTM).
Section and equation numbers refer to the paper. Nothing here imports more than torch.
"""
