"""Serves a news reader for a list page in the style of Hacker News."""

from example_project.reader.server import Reader
from example_project.sample_helpers.serving import serve

if __name__ == "__main__":
    serve(__doc__, Reader, port=8752, public_web=True)
