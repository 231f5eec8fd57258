import csv
import io

import numpy as np
import pytest

from wmbench import WmbenchError
from wmbench.utils.csv_reader import MOST_LINES, read_rows


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rows(tmp_path / "t.csv")

    return read


def test_whatever_a_spreadsheet_saves_reads_back(read):
    rng = np.random.default_rng(0)
    words = ["pick", "0,5", "größe/日志.mp4", "lift; then, drop", 'a "big" one', "two\nlines", "3"]
    for _ in range(100):
        table = [["task", "episode", "path"], *rng.choice(words, (rng.integers(1, 6), 3)).tolist()]
        title = [[rng.choice(["Results", "March, 2026; draft"])], ["", "", ""]] * rng.integers(2)
        file, delimiter = io.StringIO(), str(rng.choice(list(",;\t")))
        quoting = int(rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(title + table)
        text = (f"sep={delimiter}\n" * rng.integers(2) + file.getvalue()).replace(
            "\n", rng.choice(["\n", "\r\n", "\r"])
        )
        rows = read(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
        assert [cells for _, cells in rows] == title[:1] + table, text


def test_rows_keep_their_line_numbers(read):
    rows = read('sep=;\n\n a ; "b\nc"\n;\nd;e')
    assert rows == [(3, ["a", "b\nc"]), (6, ["d", "e"])]


def test_neither_a_title_nor_decimal_commas_choose_the_delimiter(read):
    assert read("March, 2026\n0,1;0,2\n0,3;0,4\n")[-1][1] == ["0,3", "0,4"]
    assert read("draft; not final\npick,3\n")[-1][1] == ["pick", "3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\x14\x00", "an Excel workbook.*Save it as CSV"),
        (b"a,b\n\0\0\0", "binary or damaged"),
        ("größe".encode("cp1252"), "UTF-8"),
        ('a,b\n"c,d\ne,f\n', "line 2, has a quote that is never closed"),
        ("\n" * (MOST_LINES + 1), "the limit is 200,000"),
    ],
    ids=range(5),
)
def test_what_is_no_table_is_named(read, content, cause):
    with pytest.raises(WmbenchError, match=rf"t\.csv.*{cause}"):
        read(content)
