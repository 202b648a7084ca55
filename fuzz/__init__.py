"""Coverage-guided fuzzing of the engine: see docs/fuzzing.md."""

TARGETS = [
    "tokenizer",
    "lxml_tree",
    "html5_tree",
    "xpath",
    "stream",
    "rewriter",
    "content",
    "structured",
    "article",
    "xml",
]
