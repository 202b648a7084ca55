"""The WHATWG tokenizer, and the decoding of the spans that it yields."""
