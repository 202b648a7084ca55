import re

from example_project import demo


def test_the_demo_shows_the_same_items_and_the_bytes_saved(capsys):
    demo.main(products=21)
    output = capsys.readouterr().out
    assert "/products/0" in output
    assert "all 21 items are the same" in output
    assert re.search(r"[1-9][\d,]+ of [\d,]+ bytes saved", output)
