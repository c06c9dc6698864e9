"""Better vectors from the study's models, and the choice among them."""
