"""XPath 1.0 over the compact DOM. CSS is translated to XPath, by parsel or by _css."""
