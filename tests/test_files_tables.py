"""Tables as people, programs and spreadsheets save them."""

import csv

import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from proxdsl.cli.files import read, write, write_table
from proxdsl.errors import DataError


@pytest.fixture
def load(tmp_path):
    def load(text, part="", rank=None):
        path = tmp_path / "t.CSV"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(f"{path}:{part}" if part else path, rank)

    return load


PLAIN = "day,level\n1,1200.5\n2,\n3,-0.25\n"
SPELLINGS = {
    "plain": PLAIN,
    "bom and crlf": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "doubled cr": PLAIN.replace("\n", "\r\r\n"),
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'day,level\n1,"1200,5"\n2,\n3,"-0,25"',
    "thousands points": "day;level\n1;1.200,5\n2;\n3;-0,25\n",
    "thousands commas": 'day,level\n1,"1,200.5"\n2,#N/A\n3,-.25\n',
    "typographic": "day;level\n1;1\u202f200,5\n2;NA\n3;−2,5E-1\n",
    "spaces": " DAY , Level \n1, 1200.5\n   \n2, \n\n3, -0.25\n  \n",
    "aligned": "day   level\n  1  1200.5\n  2     nan\n  3   -0.25\n",
    "title": "Levels; river, 2020\n\n" + PLAIN,
    "padded title": "Levels,\n,\n" + PLAIN + ",\n,\n",
    "settings": "Source,gauge\nGain,0.5\n\n" + PLAIN,
    "comments": "# Exported: 2020, May\n" + PLAIN + "# end\n",
    "savetxt": "# day level\n1 1.2005e3\n2 nan\n3 -0.25\n",
    "stated separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "units": PLAIN.replace("level\n", "level\nd,mm\n"),
    "groups": "When,What\n" + PLAIN,
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "total": PLAIN + "Total,1200.25\n",
    "row numbers": ",day,level\n0,1,1200.5\n1,2,\n2,3,-0.25\n",
    "legacy labels": "day,place,level\n1,Köln,1200.5\n2,Köln,\n3,Liège,-0.25\n".encode("cp1252"),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_of_one_table(load, text):
    assert_array_equal(load(text).value, [[1, 1200.5], [2, nan], [3, -0.25]])
    assert_array_equal(load(text, "LEVEL").value, [1200.5, nan, -0.25])


@pytest.mark.parametrize(
    ("part", "expected"),
    [("S6,age", [3, 1]), ("age..s6", [1, 2, 3]), ("s6..age,Y", [3, 2, 1, 5]), ("a,b", 2), ("y", 4)],
)
def test_choosing_columns(load, part, expected):
    assert_array_equal(load('age,"a,b",s6,y,Y\n1,2,3,4,5\n', part).value, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        (",2.5\n,\n3.5,4\n", [[nan, 2.5], [nan, nan], [3.5, 4]]),
        ("1;2,5\n3;4\n", [[1, 2.5], [3, 4]]),
        ("1, 2\n3, 4\n", [[1, 2], [3, 4]]),
        ("1900,2000,2100\n2300,2400,2500\n", [[1900, 2000, 2100], [2300, 2400, 2500]]),
        ("0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n", [[0.5, 1.5, 2.5], [3.5, 4.5, 5.5]]),
        (",0,1\n0,7,8\n1,9,6\n", [[7, 8], [9, 6]]),
        ("nm,400,500\n1,7,8\n2,9,6\n", [[1, 7, 8], [2, 9, 6]]),
        ("id,note,1960,1961\na,,1.5,2\nb,,3,4\n", [[nan, 1.5, 2], [nan, 3, 4]]),
        ("a,9,2\nb,3,4\n", [[9, 2], [3, 4]]),
        ("x\n1\n\n3\n\n", [1, nan, 3]),
        ("x\n\n1\n3\n", [nan, 1, 3]),
        ("\n1\n\n3\n", [nan, 1, nan, 3]),
        ('x\n1\n""\n', [1, nan]),
        ("# a note\n\n1\n2\n", [1, 2]),
        ("Run 4\n\nx\n1\n2\n", [1, 2]),
        ("x\n1,5\n2\n\n3,25\n", [1.5, 2, nan, 3.25]),
        ('"1,5"\n"2,25"\n', [1.5, 2.25]),
        ("x\n1.234\n2.345\n", [1.234, 2.345]),
        ("x;y\n1,234;0,5\n2,345;1\n", [[1.234, 0.5], [2.345, 1]]),
        ("x;y\n1.234;0,5\n2.345;1\n", [[1234, 0.5], [2345, 1]]),
        ("when,x\n2020-01-01,\n2020-01-02,2\n", [nan, 2]),
        ("m\nTRUE\nFALSE\n", [1, 0]),
    ],
)
def test_whole_tables(load, text, expected):
    assert_array_equal(load(text).value, expected)


def test_years_above_labelled_rows(load):
    text = 'Name,Code,1960,1961,1962\n"Ash, East",ASH,,,\nElm,ELM,4.82,4.655,\nOak,OAK,,7.5,\n'
    loaded = load(text)
    assert_array_equal(loaded.value, [[nan, nan, nan], [4.82, 4.655, nan], [nan, 7.5, nan]])
    assert "'Name', 'Code'" in loaded.notes[0]
    assert_array_equal(load(text, "1961").value, [nan, 4.655, 7.5])
    assert_array_equal(load("Elm,1962,1961,1960\nx,1.5,2,3\n", "1960").value, 3)


def test_rank_settles_a_pair_of_whole_numbers(load):
    assert_array_equal(load("1,5\n2,25\n", rank=2).value, [[1, 5], [2, 25]])


def test_blank_lines_in_a_series_are_reported(load):
    assert "line 3" in load("x\n1\n\n2\n").notes[0]
    assert "line 4" in load("x\n1\n2\n\n").notes[0]


@pytest.mark.parametrize(
    ("text", "part", "message"),
    [
        ('x,y\n1,7\n2,"1,234"\n', "y", r"line 3: '1,234' .* 1\.234 or 1234\. Save"),
        ("x;y\n1;1.234\n2;2.345\n", "", r"line 2: '1\.234' .* 1\.234 or 1234"),
        ("x;y\n1;1.5\n2;2,5\n", "", "line 3: '2,5' .* another decimal mark"),
        ("1,5\n2,25\n", "", "line 1: '1,5' may be two columns"),
        ("id,1,2,4\na,5,3,4\nb,5,3,4\n", "", "line 1: .* names or data"),
        ("x,y\n1,about 3\n2,4\n3,5\n", "", "line 2: 'about 3'"),
        ("x\n#DIV/0!\n2\n3\n", "", "line 2: '#DIV/0!'"),
        ("#DIV/0!\n2\n3\n", "", "line 1: '#DIV/0!'"),
        ("day,x\n2020-01-01,broken\n2020-01-02,4\n2020-01-03,5\n", "", "line 2: 'broken'"),
        ("x\n1\n1_2\n3\n4\n", "", "line 3: '1_2'"),
        ("x,y\n1,2\n\nu,v\n3,4\n5,6\n", "", "line 4: 'u'"),
        ("x,y\n1,2\n3,4\n5", "", "line 4: the row has 1 cells"),
        ("x,y\n1,2,5\n3,4,5\n", "", "line 2: the row has 3 cells"),
        ('x,y\n1,"2\n3,4\n', "", "line 2: .* quotes"),
        ("x,x\n1,2\n", "x", "2 columns are called 'x'"),
        ("x,y\n", "", "no numbers"),
        ("\n\n", "", "no numbers"),
        ("x\n1\n".encode("utf-16"), "", "not UTF-8"),
    ],
)
def test_unclear_tables_are_refused(load, text, part, message):
    with pytest.raises(DataError, match=message):
        load(text, part)


def test_added_column_follows_the_table(load):
    path = load('Levels\n\nplace;level\n"a;b";1,5\nKöln;\n'.encode("cp1252")).path
    write(f"{path}:fit", {"x": [1.25, 2.0]})
    expected = 'Levels\r\n\r\nplace;level;fit\r\n"a;b";1,5;1,25\r\nKöln;;2,0\r\n'
    assert path.read_bytes() == expected.encode("cp1252")
    with pytest.raises(DataError, match="2 rows"):
        write(f"{path}:fit", {"x": [1.0]})


def test_last_gaps_survive_a_round_trip(tmp_path):
    for values in [[1, nan], [[nan, 1, nan], [nan, nan, nan]]]:
        write(tmp_path / "t.csv", {"x": values})
        assert_array_equal(read(tmp_path / "t.csv").value, values)


def test_summary_keeps_names_as_text(tmp_path):
    rows = [{"file": "=1+1.tif", "λ": -0.5}, {"file": "b,\n.tif", "λ": None, "@error": "-cut off"}]
    write_table(tmp_path / "s.csv", rows)
    with open(tmp_path / "s.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["file", "λ", "'@error"],
            ["'=1+1.tif", "-0.5", ""],
            ["b,\n.tif", "", "'-cut off"],
        ]
