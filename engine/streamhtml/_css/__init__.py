"""CSS with a browser's meaning, translated to XPath: https://drafts.csswg.org/selectors-4/"""
