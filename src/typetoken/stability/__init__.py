"""How much results vary with the seed and with the choice of documents."""
