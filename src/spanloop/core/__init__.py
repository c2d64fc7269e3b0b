"""The types and measures that every other part shares. They need nothing but numpy."""
