"""The model: windows, training and span decoding. Needs only torch, transformers and numpy."""
