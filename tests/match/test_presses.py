import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.match.presses import parse_presses, read_presses


@pytest.mark.parametrize(
    "saved",
    [
        b"seconds,seat\n1.5,2\n12,1\n",
        b"\xef\xbb\xbfSeconds;SEAT\r\n\r\n12;1\r\n;\r\n1,5;2\r\n",
        b'Game night\nsep=,\n"seat", "note", "seconds"\n2.0, "quick, very", "1,5"\n# slow\n1,,1.2e1,\n',
        "seconds\tseat\r1.5\t2\r12\t1".encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "p.csv").write_bytes(saved)
    presses = read_presses(tmp_path / "p.csv", 2)
    assert [(press.at_ns, press.seat) for press in presses] == [(1_500_000_000, 2), (12_000_000_000, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.5,2", "no header line"),
        ("seconds,seat\n1,5,2", "line 2: this line does not fit"),
        ("seconds,seat\n1,1\nnan,1", 'line 3: "nan" is not a time'),
        ("seconds,seat\n#N/A,1", '"#N/A" is not a time'),
        ("seconds,seat\n#DIV/0!,1", '"#DIV/0!" is not a time'),
        ("seconds,seat\n-1,1", '"-1" is not a time'),
        ("seconds,seat\n1,3", '"3" is not a seat from 1 to 2'),
        ("seconds,seat\n1,1.5", '"1.5" is not a seat'),
        ("seconds,seat\n1", '"" is not a seat'),
    ],
)
def test_a_bad_file_is_explained(text, message):
    with pytest.raises(CompanionError, match=message):
        parse_presses(text, 2, "p.csv")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(CompanionError, match="Cannot read"):
        read_presses(tmp_path / "p.csv", 2)
    (tmp_path / "p.csv").write_text("seconds,seat\n" + "1,1\n" * 300_000)
    with pytest.raises(CompanionError, match="larger than 1024 KB"):
        read_presses(tmp_path / "p.csv", 2)


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.lists(st.sampled_from([*'129.,;e-+"\n\n #\t', "1,1\n", "9" * 400, "e99"]) | st.text(max_size=2)))
def test_any_text_gives_presses_or_a_plain_error(parts):
    try:
        presses = parse_presses("seconds,seat\n" + "".join(parts), 2, "p.csv")
    except CompanionError as error:
        assert str(error).startswith("p.csv, line ")
    else:
        assert all(press.seat in (1, 2) and press.at_ns >= 0 for press in presses)
