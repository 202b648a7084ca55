"""Downloading and serving with aiohttp, shared by the samples."""
