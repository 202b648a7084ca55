"""Damage to the file costs only the records that it touches, and is never silent."""

import random
import tracemalloc

import pytest

from tests.support.sanitizer import trials
from tests.support.warc import record, response, url_of, zipped


def noisy(name, size=600, **options):
    """A page that compresses badly, with its title last."""
    noise = random.Random(name).randbytes(size).hex()
    return response(name, f"<p>{noise}<title>{name}</title>".encode(), **options)


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 0x55]) + data[position + 1 :]


DAMAGED = {
    "length too short": noisy("b", length=100),
    "length too long": noisy("b", length=2000),
    "length past the end": noisy("b", length=10**12),
    "length is no number": noisy("b", length="many"),
    "cut in the block": noisy("b")[:700],
    "cut by the length of the next header": noisy("b")[: -4 - noisy("c").index(b"\r\n\r\n")],
}


@pytest.mark.parametrize("pack", [bytes, zipped])
@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_record_is_named_and_the_rest_are_read(command, case, pack):
    records = [noisy("a"), DAMAGED[case], noisy("c"), noisy("d")]
    status, lines, [error] = command("title::text a.warc", {"a.warc": b"".join(map(pack, records))})
    assert (status, lines) == (1, ["a", "c", "d"])
    assert error.startswith(f"a.warc: {url_of('b')}: its ")


@pytest.mark.parametrize(
    "member",
    [
        flipped(zipped(noisy("b")), 400),
        flipped(zipped(noisy("b")), -6),
        zipped(noisy("b"))[:400],
        zipped(noisy("b", 700_000))[:-999],
    ],
    ids=["changed byte", "wrong checksum", "cut", "large and cut"],
)
@pytest.mark.parametrize("later", ["cd", ""])
def test_damaged_gzip_data_is_named_and_the_rest_are_read(command, member, later):
    data = zipped(noisy("a")) + member + b"".join(zipped(noisy(name)) for name in later)
    status, lines, [error] = command("title::text a.warc.gz", {"a.warc.gz": data})
    assert (status, lines) == (1, ["a", *later])
    assert error.startswith(f"a.warc.gz: {url_of('b')}: its gzip data is ")


def test_a_member_that_was_overwritten_with_zeros_is_reported(command):
    data = zipped(noisy("a")) + bytes(700) + zipped(noisy("c")) + bytes(8) + zipped(noisy("d"))
    status, lines, [error] = command("title::text a.warc.gz", {"a.warc.gz": data})
    assert (status, lines) == (1, ["a", "c", "d"])
    assert error.startswith("a.warc.gz: record 2: 700 bytes are zeros")


@pytest.mark.parametrize(
    "between", [b"stray bytes\r\n", noisy("b")[:40], b"WARC/1.9" + noisy("b")[8:]], ids=len
)
def test_a_record_without_a_url_is_named_by_its_number(command, between):
    files = {"a.warc": noisy("a") + between + noisy("c")}
    status, lines, [error] = command("title::text a.warc", files)
    assert (status, lines) == (1, ["a", "c"])
    assert error.startswith("a.warc: record 2: ")


@pytest.mark.parametrize("content", [b"", b"<title>Access denied</title>", b"\x1f\x8b"])
def test_a_file_that_is_no_archive_is_reported(command, content):
    files = {"a.warc.gz": content, "b.warc": noisy("b")}
    status, lines, [error] = command("title::text a.warc.gz b.warc", files)
    assert (status, lines) == (1, ["b"])
    assert error.startswith("a.warc.gz: ")


def test_damage_to_the_first_byte_costs_only_the_first_record(command):
    files = {"a.warc.gz": flipped(zipped(noisy("a")), 0) + zipped(noisy("b"))}
    assert command("title::text a.warc.gz", files)[:2] == (1, ["b"])


@pytest.mark.parametrize(("name", "pack"), [("a.warc.gz", zipped), ("a.warc", bytes)])
def test_random_damage_costs_only_its_own_record(command, name, pack):
    chance, names = random.Random(0), list("abcde")
    sound = [pack(noisy(each)) for each in names]
    for _ in trials(600):
        records, index = list(sound), chance.randrange(len(names))
        # The ends may be lost without harm: gzip's time stamp, and the blank lines after a block.
        start = chance.randrange(10, len(sound[index]) - 30)
        harms = [sound[index][:start], sound[index][:start] + sound[index][start + 20 :]]
        harms += [flipped(sound[index], start)] if pack is zipped else []
        records[index] = chance.choice(harms)
        status, lines, errors = command(f"title::text {name}", {name: b"".join(records)})
        others = [each for each in names if each != names[index]]
        assert [line for line in lines if line != names[index]] == others, (index, start)
        assert lines == names or (status == 1 and errors), (index, start)


@pytest.mark.parametrize("pack", [bytes, zipped])
def test_a_large_record_that_is_no_page_is_not_held(command, tmp_path, pack):
    records = [record("resource", bytes(2**26), url_of("film")), noisy("b")]
    (tmp_path / "a.warc").write_bytes(b"".join(map(pack, records)))
    tracemalloc.start()
    try:
        assert command("title::text a.warc") == (0, ["b"], [])
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_a_large_page_is_read(command):
    assert command("title::text a.warc", {"a.warc": noisy("a", 3_000_000)}) == (0, ["a"], [])
