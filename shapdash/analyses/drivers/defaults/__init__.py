"""What the Dataset analysis decides for itself: weights, people, previews, predictors and gaps."""
