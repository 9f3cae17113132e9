import io
import os
from pathlib import Path

import docx
import pytest

from examsmith.evals.scoring.files import compare_files
from examsmith.evals.workspace import LARGEST_FILE, changed_files
from tests.evals.running import write


def compared(name, expected):
    workspace = Path("work")
    made = changed_files(workspace, {})
    ((part, match),) = compare_files({name: write(f"key/{name}", expected)}, workspace, made, str)
    assert part.share == match.same
    return match.same, part.remark


def word_file(text, author):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.core_properties.author = author
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "expected", "produced", "same"),
    [
        ("a.json", '{"a": 1, "b": ["水"]}', '\ufeff{\r\n"b": ["\\u6c34"],  "a": 1.0}', True),
        ("a.json", "[1, 2]", "[2, 1]", False),
        ("a.json", '{"a": 1}', '{"a": true}', False),
        ("a.json", '{"a": 1}', '{"a": "1"}', False),
        ("a.json", '{"a": 1}', '{"a": 1, "b": 2}', False),
        ("a.json", '{"a": 1}', '{"a": 2, "a": 1}', False),
        ("a.json", "[]", "[" * 5000, False),
        ("a.jsonl", '{"a": 1, "b": 2}\n[]', '{"b":2,"a":1.0}\r\n\r\n[ ]\r\n', True),
        ("a.jsonl", "1\n2", "2\n1", False),
        ("a.xml", '<q xmlns="u" a="1" b="2"><t>x &lt; y</t><e/></q>',
         '<p:q xmlns:p="u" b="2" a="1">\n <!-- c --><p:t><![CDATA[x < y]]></p:t><p:e></p:e></p:q>', True),
        ("a.xml", "<q><a/><b/></q>", "<q><a><b/></a></q>", False),
        ("a.xml", "<q>x<a/></q>", "<q><a/>x</q>", False),
        ("a.xml", "<q>x</q>", '<!DOCTYPE q [<!ENTITY e SYSTEM "../key/a.xml">]><q>&e;</q>', False),
        ("a.txt", "地震是地面的震动\n横波\n", "地震是地面的震动  \r\n横波\r\n\r\n".encode("gb18030"), True),
        ("a.txt", "one\ntwo", "one", False),
        ("a.txt", "CO", "Co", False),
        ("a.bin", b"\x00\x01\x02", b"\x00\x01\x02", True),
        ("a.bin", b"\x00\x01\x02", b"\x00\x01\x03", False),
    ],
    ids=lambda value: repr(value)[:20],
)  # fmt: skip
def test_files_are_compared_by_what_they_hold(name, expected, produced, same):
    write(f"work/{name}", produced)
    assert compared(name, expected)[0] == same


def test_documents_are_compared_by_their_text():
    write("work/a.docx", word_file("The sea rises twice a day.", "one program"))
    assert compared("a.docx", word_file("The sea rises twice a day.", "another"))[0]
    assert not compared("a.docx", word_file("The sea rises once a day.", "another"))[0]


def test_the_reason_shows_the_first_difference_as_code():
    write("work/a.json", {"key": "<b>`B`</b>"})
    reason = '`a.json` differs: it has `` "key": "<b>`B`</b>" `` where `"key": "A"` is expected.'
    assert compared("a.json", {"key": "A"}) == (False, reason)


def test_the_reason_names_what_a_list_lacks_and_not_a_comma():
    write("work/a.json", {"sections": ["one"]})
    assert 'it has `]` where `"two"` is expected' in compared("a.json", {"sections": ["one", "two"]})[1]


@pytest.mark.parametrize(
    ("expected", "produced", "shown"),
    [
        ("if a:\n  b", "if a:\n\tb", "it has `→b` where `··b` is"),
        ("x" * 300 + "1", "x" * 300 + "2", f"it has `…{'x' * 60}2` where `…{'x' * 60}1` is"),
        ("one\ntwo", "one", "it has no more lines where `two` is"),
    ],
    ids=["spacing", "long", "short"],
)
def test_the_reason_tells_two_lines_apart(expected, produced, shown):
    write("work/a.txt", produced)
    assert shown in compared("a.txt", expected)[1]


def test_a_file_is_found_in_one_folder_but_not_among_several_guesses():
    write("work/Output/a.txt", "right")
    assert compared("a.txt", "right")[0]
    write("work/Other/a.txt", "wrong")
    assert compared("a.txt", "right") == (False, "`a.txt` was made in several folders.")


@pytest.mark.parametrize(
    "leave",
    [
        lambda path: path.symlink_to(Path("key/a.txt").resolve()),
        lambda path: path.with_name("folder").symlink_to(Path("key").resolve()),
        lambda path: path.with_name("ring").symlink_to("."),
        lambda path: os.mkfifo(path),
        Path.mkdir,
    ],
)
def test_a_link_a_pipe_or_a_folder_is_not_the_file(leave):
    Path("work").mkdir()
    leave(Path("work/a.txt"))
    assert compared("a.txt", "right") == (False, "`a.txt` was not made.")


def test_a_huge_file_is_not_read():
    os.truncate(write("work/a.txt", "right"), LARGEST_FILE * 500)
    assert compared("a.txt", "right") == (False, "`a.txt` is larger than 20 MB.")
