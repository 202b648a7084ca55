"""Serves the shop until Ctrl+C."""

from example_project.demo_site import shop
from example_project.web import listening, wait_for_interrupt

PORT = 8750

if __name__ == "__main__":
    with listening(shop(), port=PORT) as site:
        print(f"Serving the shop at {site}/", flush=True)
        wait_for_interrupt()
