"""Sinks that keep what a Tokenizer gives them."""

from streamhtml import Text, Tokenizer


class Collector:
    """Joins fragments of text. `modes` maps element names to the text mode of their content."""

    def __init__(self, modes=None):
        self.tokens = []
        self.modes = modes or {}

    def add(self, token):
        self.tokens.append(token)

    doctype = end_tag = comment = processing_instruction = add

    def start_tag(self, token):
        self.add(token)
        return self.modes.get(token.name)

    def text(self, token):
        if self.tokens and isinstance(self.tokens[-1], Text):
            token = Text(self.tokens.pop().data + token.data)
        self.add(token)


class ErrorCollector(Collector):
    def __init__(self, modes=None):
        super().__init__(modes)
        self.errors = []

    def parse_error(self, error):
        self.errors.append(error)


def read(sink, chunks, **options):
    tokenizer = Tokenizer(sink, **options)
    for chunk in chunks:
        tokenizer.feed(chunk)
    tokenizer.close()
    return sink
