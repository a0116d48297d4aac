"""Cases for bindings/js/test/consumer/run-cases.js, with expected values that do not come from charsift."""

import json

from agreement.documents import DOCUMENTS


def case(name, call, given, options, expected):
    given = {"hex": given.hex()} if isinstance(given, bytes) else given
    return {"id": name, "call": call, "input": given, "options": options, "expected": expected}


def agreement_cases():
    for document in DOCUMENTS:
        options = {"contentType": document.content_type, "fileName": document.name}
        yield case(f"sniff {document.name}", "sniff", document.data, options, {"encoding": document.encoding})
        for call in ("decode", "decodeInChunks", "decodeResponse"):
            expected = {"encoding": document.encoding, "text": document.text}
            yield case(f"{call} {document.name}", call, document.data, options, expected)


def guessing_cases():
    yield case("guess", "guess", "Herr M\ufffdller kommt sp\ufffdter.", {}, "Herr Müller kommt später.")


def pair(pointer, width, first_lead, trail_for):
    lead, trail = divmod(pointer, width)
    return bytes([lead + first_lead, trail_for(trail)])


def shift_jis(pointer):
    lead, trail = divmod(pointer, 188)
    return bytes([lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)])


def four_bytes(pointer):
    return bytes(
        [pointer // 12600 + 0x81, pointer // 1260 % 10 + 0x30, pointer // 10 % 126 + 0x81, pointer % 10 + 0x30]
    )


def jis(pointer, first):
    return pair(pointer, 94, first, lambda trail: trail + first) if pointer < 94 * 94 else None


# An encoding, one of its indexes, and the bytes for a pointer, as in the standard's decoders.
MULTI_BYTE = [
    ("Big5", "big5", lambda pointer: pair(pointer, 157, 0x81, lambda trail: trail + (0x40 if trail < 0x3F else 0x62))),
    ("EUC-KR", "euc-kr", lambda pointer: pair(pointer, 190, 0x81, lambda trail: trail + 0x41)),
    (
        "GBK",
        "gb18030",
        lambda pointer: pair(pointer, 190, 0x81, lambda trail: trail + (0x40 if trail < 0x3F else 0x41)),
    ),
    ("gb18030", "gb18030-ranges", four_bytes),
    ("Shift_JIS", "jis0208", shift_jis),
    ("EUC-JP", "jis0208", lambda pointer: jis(pointer, 0xA1)),
    ("EUC-JP", "jis0212", lambda pointer: b"\x8f" + jis(pointer, 0xA1)),
    ("ISO-2022-JP", "jis0208", lambda pointer: (code := jis(pointer, 0x21)) and b"\x1b$B" + code),
]


def index_cases(folder):
    def index(name):
        lines = (folder / f"index-{name}.txt").read_text("utf-8").split("\n")
        rows = (line.split("\t") for line in lines if line.strip() and not line.startswith("#"))
        return {int(row[0]): chr(int(row[1], 16)) for row in rows}

    for group in json.loads((folder / "encodings.json").read_text()):
        for encoding in group["encodings"]:
            name = encoding["name"]
            for label in encoding["labels"]:
                yield case(label, "sniff", b"a", {"contentType": f"text/plain; charset={label}"}, {"encoding": name})
            if group["heading"] == "Legacy single-byte encodings":
                table = index(name.lower().removesuffix("-i"))
                text = "".join(table.get(pointer, "\ufffd") for pointer in range(128))
                yield case(f"read {name}", "decode", bytes(range(128, 256)), {"encoding": name}, {"text": text})
                written = bytes(128 + pointer for pointer in table).hex()
                yield case(f"write {name}", "encode", "".join(table.values()), {"encoding": name}, written)
    for name, index_name, bytes_for in MULTI_BYTE:
        codes = {code: character for pointer, character in index(index_name).items() if (code := bytes_for(pointer))}
        expected = {"text": "".join(codes.values())}
        yield case(f"read {name} {index_name}", "decode", b"".join(codes), {"encoding": name}, expected)


OPTIONS = {"--from": "encoding", "--to": "to", "-t": "to", "--content-type": "contentType", "--unescape": "references"}
FLAGS = ("--brief", "--ascii", "--unescape")
CALLS = {"detect": "sniff", "url encode": "percentEncode", "url decode": "percentDecode", "convert": "encode"}


def reported_cases(folder):
    """JavaScript has no `bom`, no transliteration, and a `normalize` of its own."""
    for path in sorted(folder.glob("*.jsonl")):
        for report in map(json.loads, path.read_bytes().splitlines()):
            words, data, expected = iter(report["args"]), bytes.fromhex(report["input_hex"]), report.get("stdout")
            command = next(words)
            if command in ("bom", "normalize") or "translit" in report["args"]:
                continue
            command += f" {next(words)}" if command == "url" else ""
            options = {OPTIONS.get(word, word[2:]): word in FLAGS or next(words) for word in words}
            if command == "detect":
                del options["brief"]
                expected = {"encoding": expected.strip()}
            elif command == "decode":
                expected = {"text": expected}
            elif command == "convert":
                options, expected = {"encoding": options["to"]}, report["stdout_hex"]
            given = data if command in ("decode", "detect", "fix") else data.decode()
            yield case(report["id"], CALLS.get(command, command), given, options, expected)
