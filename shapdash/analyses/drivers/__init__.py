"""What the analyses that fit a regression share: choosing its rows, target and drivers."""
