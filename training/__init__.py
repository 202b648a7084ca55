"""Trains and scores the model behind `article()`. See docs/article.md."""
