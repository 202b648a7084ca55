# The manual as a site. `make docs` builds it into build/site, and fails on any warning.
site_name: scrapy-streamhtml
site_dir: build/site
strict: true
# The site can then be read from disk, without a server.
use_directory_urls: false

# Every page under docs/ needs a line here. index.md is the README.
nav:
  - index.md
  - In Scrapy:
      - switching.md
      - verifying.md
      - testing.md
      - queries.md
      - content.md
      - article.md
      - links.md
      - crawl-speed.md
      - stopping-early.md
      - streaming.md
      - xml.md
      - many-machines.md
      - settings.md
  - The engine:
      - library.md
      - command.md
      - css.md
      - trees.md
      - rewriting.md
      - tokenizer.md
      - limits.md
  - API reference:
      - api/scrapy_streamhtml.md
      - api/scrapy_streamhtml.testing.md
      - api/streamhtml.md
  - The project:
      - samples.md
      - performance.md
      - architecture.md
      - contributing.md
      - fuzzing.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  # It would be loaded from another site. Pygments colours the code instead.
  highlightjs: false
extra_css: [code.css]

hooks: [tools/site_hooks.py]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [engine, .]
          options:
            docstring_style: null
            extensions: [tools/api_reference.py]
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
