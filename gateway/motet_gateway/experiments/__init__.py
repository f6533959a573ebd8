"""A/B tests of strategies, from the split of traffic to the verdict."""
