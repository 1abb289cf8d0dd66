"""Text on its way to the network: cleaning, tokens, corpus files and glosses."""
