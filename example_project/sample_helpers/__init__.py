"""What only the samples use: URLs, downloading, serving, and a news site to try them on."""
