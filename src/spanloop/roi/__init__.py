"""What labels buy: the learning curve, stop rules and cost."""
