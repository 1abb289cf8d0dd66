"""Our own model file, and published models, each run through the layers of `model/`."""
