"""The labelling page. docs/page.md describes it."""
