"""Each module has check(data), example(rng) for the first inputs, and a DICTIONARY."""
