"""The Gap page."""
