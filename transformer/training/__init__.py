"""Where the weights come from: settings, batches, the loop and its scores."""
