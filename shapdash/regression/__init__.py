"""The Shapley split of a regression's R², with the measures it is compared to."""
