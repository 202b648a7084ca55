"""The released import path of the console script."""
