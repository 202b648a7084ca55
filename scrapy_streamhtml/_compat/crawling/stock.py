"""Tells whether an object still does a job with Scrapy's own code."""


def has_stock_methods(instance: object, cls: type, *names: str) -> bool:
    """False if a subclass or the instance itself has its own version of one that `cls` has."""
    if not isinstance(instance, cls):
        return False
    if type(instance) is cls:
        return vars(instance).keys().isdisjoint(names)
    return all(
        getattr(getattr(instance, name), "__func__", None) is getattr(cls, name)
        for name in names
        if hasattr(cls, name)
    )
