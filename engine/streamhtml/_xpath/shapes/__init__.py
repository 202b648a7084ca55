"""Compiles queries that differ only in their names, strings and numbers just once.

Those parts of a query are its *parameters*, and the rest is its *shape*. The ordinary compiler is
run on the shape, with a *stand-in* in place of each parameter. What it makes becomes a *template*,
in which the stand-ins are replaced with the parameters of each later query. The first few queries
of a shape are compiled one by one, since a template would not pay for itself.

A shape that fails to compile has no template. Its queries are compiled one by one, so that an error
always speaks of the real query.
"""
