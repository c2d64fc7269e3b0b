"""The learning curve: what score more labels will give. docs/forecast.md describes the method."""
