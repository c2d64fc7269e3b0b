"""The model: windows, training, span decoding and metrics. Needs only torch, transformers and numpy."""
