"""The spiders. `products` is an ordinary one, and the others use the plugin's own API."""
