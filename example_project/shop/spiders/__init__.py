"""The spiders. None of them imports the plugin unless it shows one of its extras."""
