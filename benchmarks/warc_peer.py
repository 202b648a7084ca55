"""The usual way from a WARC file to articles in JSON Lines: warcio and trafilatura."""

import json
import logging
import sys

import trafilatura
from warcio import ArchiveIterator

FIELDS = ("text", "title", "author", "date", "sitename", "description", "image", "url")


def print_articles(path: str) -> None:
    with open(path, "rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type != "response" or record.http_headers.get_statuscode() != "200":
                continue
            url = record.rec_headers["WARC-Target-URI"]
            found = trafilatura.bare_extraction(
                record.content_stream().read(), url=url, with_metadata=True, include_comments=False
            )
            fields = {name: getattr(found, name, None) for name in FIELDS}
            print(json.dumps({"source": url, **fields}))


if __name__ == "__main__":
    logging.getLogger("trafilatura").disabled = True
    print_articles(sys.argv[1])
