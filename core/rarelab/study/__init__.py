"""Recipes, splits, findings and the studies built from them."""
