"""Published BERT and GPT-2 weights, run through the layers of `transformer.model`."""
