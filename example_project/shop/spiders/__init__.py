"""The spiders. Only `search` imports the plugin, because it uses the plugin's Query API."""
