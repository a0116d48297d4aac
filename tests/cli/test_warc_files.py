"""Finding the records, whatever the compression and the damage."""

import itertools
import json
import random

import pytest
import zstandard
from archives import arc_record, gz, http, lz, page, pages, record, skippable_frame, url, zst

MANY = pages(400)  # Several slices of work, even when compressed.
FEW = MANY[:5]
PACKS = [bytes, gz, zst, lz]


@pytest.fixture
def read(run, tmp_path):
    """Gives the rows of each archive."""

    def read(*archives, options=(), exit=0):
        names = [str(number) for number in range(len(archives))]
        for name, archive in zip(names, archives, strict=True):
            (tmp_path / name).write_bytes(archive)
        result = run("warc", "--summary", "summary.json", "--threads", "3", *options, *names, exit=exit)
        result.summary = json.loads((tmp_path / "summary.json").read_text())
        result.files = [[] for _ in archives]
        for row in map(json.loads, result.stdout.splitlines()):
            result.files[int(row["file"])].append(row)
        return result

    return read


def whole(rows):
    """The numbers of the pages that are not marked as truncated, all of which must be right."""
    numbers = [int(row["url"].rsplit("/")[-1]) for row in rows if not row["truncated"]]
    assert [row["text"] for row in rows if not row["truncated"]] == [page(number) for number in numbers]
    return numbers


@pytest.mark.parametrize("pack", PACKS)
def test_a_member_for_each_record(read, pack):
    members = [pack(one) for one in MANY]
    [rows] = read(b"".join(members)).files
    assert whole(rows) == list(range(400))
    assert [row["offset"] for row in rows] == [0, *itertools.accumulate(map(len, members[:-1]))]


@pytest.mark.parametrize("pack", PACKS[1:])
def test_members_out_of_step_with_records(read, pack):
    plain = b"".join(MANY)
    archives = [
        b"".join(pack(plain[at : at + size]) for at in range(0, len(plain), size)) for size in (777, 65536, 10**9)
    ]
    archives.append(b"".join(pack(one[:-4]) + pack(b"") + pack(one[-4:]) for one in MANY))
    archives.append(
        b"".join([*map(pack, MANY[:150]), pack(b"".join(MANY[150:160])), *map(pack, MANY[160:]), bytes(99)])
    )
    assert [whole(rows) for rows in read(*archives).files] == [list(range(400))] * 5


@pytest.mark.parametrize("pack_dictionary", [bytes, zst])
def test_zstd_with_a_dictionary_and_extension_frames(read, pack_dictionary):
    dictionary = zstandard.train_dictionary(4000, MANY[:100])
    frames = b"".join(zst(one, dictionary) + skippable_frame(b"any", 1) for one in MANY)
    [rows] = read(skippable_frame(pack_dictionary(dictionary.as_bytes()), 13) + frames).files
    assert whole(rows) == list(range(400))
    assert "Dictionary" in read(frames, exit=1).messages


def test_versions_and_odd_headers(read):
    block = http(page(0))
    usual = record(block, url(0))
    head = usual[: usual.index(block)]
    records = [record(block, url(0), version=version) for version in ("0.17", "0.18", "1.0", "1.1")]
    records += [head.replace(b"\r\n", b"\n") + block + b"\n\n", head + block, b"\xef\xbb\xbf\r\n" + usual]
    records += [head[:9] + head[9:].lower().replace(b": ", b" :\t") + block + b"\r\n" * 9]
    records += [record(block, url(0), "WARC-Protocol: h2", "WARC-Protocol: tls/1.3", "X: a\r\n b")]
    assert [whole(rows) for rows in read(*(one * 2 for one in records)).files] == [[0, 0]] * len(records)


@pytest.mark.parametrize("pack", [bytes, gz])
@pytest.mark.parametrize("more", ["", "200 - - 0 a.arc "])
def test_arc(read, pack, more):
    records = [arc_record(b"1 0 Test\nURL IP-address\n", "filedesc://a.arc", "text/plain", more)]
    records += [arc_record(http(page(number)), f"http://a/b c/{number}", more=more) for number in range(300)]
    damaged = [*records[:3], b"#" + records[3][1:], *records[4:]]
    result = read(b"".join(map(pack, records)), b"".join(map(pack, damaged)), exit=1)
    assert [whole(rows) for rows in result.files] == [list(range(300)), [0, 1, *range(3, 300)]]
    first = result.files[0][0]
    assert (first["url"], first["date"], first["record_id"]) == ("http://a/b c/0", "2008-04-30T20:48:25Z", None)
    assert result.summary["skipped"] == {"warcinfo": 2, "damaged": 1}


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("limit", ["16M", "4K"])
def test_an_archive_inside_a_record_is_not_read(read, pack, limit):
    inner = [http(b"".join(map(how, MANY)), content_type="application/warc") for how in (bytes, gz, zst)]
    records = [FEW[0], *map(record, inner), FEW[1]]
    result = read(b"".join(map(pack, records)), options=["--max-size", limit])
    assert (whole(result.files[0]), result.summary["records"]) == ([0, 1], 5)


@pytest.mark.parametrize("pack", PACKS)
def test_a_wrong_length_costs_nothing(read, pack):
    body = page(2).encode()
    block = http(body, f"Content-Length: {len(body)}")
    lengths = [0, 10, len(block) - 2, len(block) + 10, len(block) + 3000, 10**6, 10**12, 10**30, -1, "x"]
    archives = [[*FEW[:2], record(block, url(2), length=length), *FEW[3:]] for length in lengths]
    result = read(*(b"".join(map(pack, archive)) for archive in archives), exit=1)
    for rows, length in zip(result.files, lengths, strict=True):
        # With so short a length, the empty line of the HTTP header looks like the end of another record.
        assert whole(rows) == ([0, 1, 3, 4] if length in (0, 10) else [0, 1, 2, 3, 4]), length
    assert result.summary["problems"] == len(lengths)


@pytest.mark.parametrize("pack", PACKS)
def test_a_cut_file_keeps_all_before_the_cut(read, pack):
    start, last = pack(FEW[0]), pack(FEW[1])
    sizes = range(1, len(last) - 12, 13)
    result = read(*(start + last[:size] for size in sizes), exit=1)
    for rows in result.files:
        assert whole(rows) == [0] and all(page(1).startswith(row["text"][:60]) for row in rows[1:] if pack is zst)
    assert (result.summary["problems"], result.summary["records"]) == (len(sizes), 2 * len(sizes))
    if pack in (bytes, gz):
        assert page(1).startswith(result.files[-1][1]["text"]) and len(result.files[-1][1]["text"]) > 2000


def spoil(member, chance, may_flip):
    at = chance.randrange(1, len(member) - 20)
    ways = [
        member[:at],
        member[at:],
        member[:at] + member[at + 10 :],
        chance.randbytes(chance.randrange(1, 5000)),
        member[:at] + bytes([member[at] ^ 1 << chance.randrange(8)]) + member[at + 1 :],
    ]
    return chance.choice(ways if may_flip else [ways[0], ways[3]])


@pytest.mark.parametrize("pack", PACKS)
def test_damage_costs_only_that_record(read, pack):
    chance = random.Random(1)
    members = [pack(one) for one in MANY[:6]]
    places = [chance.randrange(6) for _ in range(400)]
    # Without a checksum, a changed byte cannot be told from the page's own.
    archives = [[*members[:at], spoil(members[at], chance, pack is not bytes), *members[at + 1 :]] for at in places]
    result = read(*map(b"".join, archives), exit=1)
    for number, (rows, place) in enumerate(zip(result.files, places, strict=True)):
        assert [found for found in whole(rows) if found != place] == [n for n in range(6) if n != place], number
    assert result.summary["problems"] > 380


@pytest.mark.parametrize("pack", PACKS)
def test_threads_do_not_change_the_result(read, pack):
    chance = random.Random(2)
    members = [pack(one) for one in MANY]
    spoilt = range(7, 400, 61)
    for place in spoilt:
        members[place] = members[place][: chance.randrange(300, 900)]
    results = [read(*[b"".join(members)] * 2, options=["--threads", count], exit=1) for count in "128"]
    assert whole(results[0].files[1]) == [number for number in range(400) if number not in spoilt]
    assert results[0].summary["records"] == 800
    assert f"0: offset {sum(map(len, members[:7]))}: " in results[0].messages
    assert len({(result.stdout, result.messages) for result in results}) == 1


def test_what_is_not_an_archive(read):
    result = read(b"<html>hello", gz(b"a,b\n" * 9999), random.Random(3).randbytes(3_000_000), b"", exit=1)
    assert result.messages.count("offset 0: it is not a WARC or ARC file") == 3
    assert result.summary["rows"] == 0


def test_a_flood_of_problems_is_only_counted(read):
    result = read((FEW[0] + b"junk\r\n") * 50, exit=1)
    assert (len(whole(result.files[0])), result.summary["problems"]) == (50, 50)
    assert result.messages.count("no record starts here") == 20
