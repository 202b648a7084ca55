"""What puts a response on the engine, whatever its class."""
