"""The document of a response, which selectors, queries, link extractors and readers all ask.

A `Document` passes each question to a `backend`: the engine (`native`), lxml once code has needed
its objects (`lxml`), or both under STREAMHTML_VERIFY (`verified`).
"""
