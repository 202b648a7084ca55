"""XPath 1.0 over the compact DOM. CSS arrives here translated to XPath."""
