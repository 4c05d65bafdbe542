"""Learn from imbalanced data, and see honestly whether resampling helps."""
