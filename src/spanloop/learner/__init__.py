"""The round that campaigns and studies share: the data split, a round's spec, and `fit`."""
