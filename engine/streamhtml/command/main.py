"""The entry point that installed `streamhtml` scripts import."""

from streamhtml._cli.main import main

__all__ = ["main"]
