"""What belongs to a crawl: its settings, its requests' meta, its report and its verifier."""
