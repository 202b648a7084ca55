from tools.generate_tags import TARGET, render


def test_the_generated_constants_have_not_drifted():
    assert TARGET.read_text() == render(), "run tools/generate_tags.py"
