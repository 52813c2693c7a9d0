"""A matrix reads the same wherever it was copied from."""

import pytest

from shapley_core import InputError
from shapley_core.studies.pasted import pasted_matrix, pasted_numbers, with_names

MATRIX = [[1, 0.5, -0.2], [0.5, 1, 0], [-0.2, 0, 1]]
COPIES = {
    "spaces": "1 0.5 -0.2\n.5 1 0\n\n−0.2 0 1\n",
    "commas": "1,0.5,-0.2\n0.5,1,0\n-0.2,0,1",
    "python": "[[1, 0.5, -0.2], [0.5, 1, 0], [-0.2, 0, 1]]",
    "numpy": "[[ 1.   0.5 -0.2]\n [ 0.5  1.   0. ]\n [-0.2  0.   1. ]]",
    "spreadsheet": "\ta\tb\tc\r\na\t1\t0,5\t-0,2\r\nb\t0,5\t1\t0\r\nc\t-0,2\t0\t1\r\n",
    "semicolons": "1;0,5;-0,2\n0,5;1;0\n-0,2;0;1",
    "csv": 'name,"a","b","c"\n"a",1,0.5,-0.2\n"b",0.5,1,0\n"c",-0.2,0,1',
    "R": "> m\n     [,1] [,2] [,3]\n[1,]  1.0  0.5 -0.2\n[2,]  0.5  1.0  0.0\n[3,] -0.2  0.0  1.0",
    "R, rows named": "  [,1] [,2] [,3]\na  1.0  0.5 -0.2\nb  0.5  1.0  0.0\nc -0.2  0.0  1.0",
    "R, columns named": "        a   b    c\n[1,]  1.0 0.5 -0.2\n[2,]  0.5 1.0  0.0\n[3,] -0.2 0.0  1.0",
    "R, too wide": "     a   b\na  1.0 0.5\nb  0.5 1.0\nc -0.2 0.0\n     c\na -0.2\nb  0.0\nc  1.0",
    "pandas, unnamed": "     0    1    2\n0  1.0  0.5 -0.2\n1  0.5  1.0  0.0\n2 -0.2  0.0  1.0",
    "pandas, too wide": "     a    b  \\\na  1.0  0.5\nb  0.5  1.0\nc -0.2  0.0\n\n"
    "     c\na -0.2\nb  0.0\nc  1.0",
    "numpy's repr": "array([[ 1. ,  0.5, -0.2],\n       [ 0.5,  1. ,  0. ],\n       [-0.2,  0. ,  1. ]])",
    "numpy, too wide": "[[ 1.   0.5\n  -0.2]\n [ 0.5  1.\n   0. ]\n [-0.2  0.\n   1. ]]",
    "MATLAB": ">> corr(x)\n\nans =\n\n  1.00  0.50 -0.20\n  0.50  1.00  0\n -0.20  0  1.00",
    "MATLAB, as typed": "R = [1 0.5 -0.2; 0.5 1 0; -0.2 0 1];",
    "a data frame": "     a   b    c\n1  1.0 0.5 -0.2\n2  0.5 1.0  0.0\n3 -0.2 0.0  1.0",
    "pandas, index named": "input    a   b    c\ninput\na  1.0 0.5 -0.2\nb  0.5 1.0  0.0\nc -0.2 0.0  1.0",
    "lower triangle": "a 1\nb 0.5 1\nc -0.2 0 1",
    "upper triangle": "a b c\n1 0.5 -0.2\n1 0\n1",
}


@pytest.mark.parametrize("source", COPIES)
def test_a_pasted_matrix(source):
    assert pasted_matrix(COPIES[source], ["a", "b", "c"]) == (["a", "b", "c"], MATRIX)
    named = with_names(COPIES[source], ["a", "b", "c"])
    assert pasted_matrix(named, ["c", "a", "b"]) == (["a", "b", "c"], MATRIX)
    assert with_names(named, ["c", "a", "b"]) == named


def test_names_choose_the_inputs_and_their_order():
    assert pasted_matrix("c a\n1 .3\n.3 1", ["a", "b", "c"]) == (["c", "a"], [[1, 0.3], [0.3, 1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Paste a correlation matrix"),
        ("1 .3\n.3 1", "2 rows, for the 3 inputs a, b, c"),
        ("a z\n1 .3\n.3 1", "names 'z'"),
        ("a b\nb 1 .3\na .3 1", "same order"),
        ("a b\n1 NA\nNA 1", "Row 1: each entry must be a finite number, not 'NA'"),
        ("a b\n1 (0.3)\n(0.3) 1", "write a minus sign"),
        ("1 .5 0\n.5 1\n0 0 1", "Row 2 of the matrix, for b, has 2 numbers and needs 3"),
        ("1\n.5 1\n1", "Row 3 of the matrix, for c, has 1 number and needs 3"),
        ("a b\n1 .3\n.3 one", "Row 2: each entry must be a finite number, not 'one'"),
    ],
)
def test_a_faulty_matrix_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        pasted_matrix(text, ["a", "b", "c"])


def test_a_list_never_guesses_at_decimal_commas():
    assert pasted_numbers("1/4, 0.75", "p") == [0.25, 0.75]
    assert pasted_numbers("1,2,3", "p") == pasted_numbers("1 2 3", "p") == [1, 2, 3]
    with pytest.raises(InputError, match="decimals with a point"):
        pasted_numbers("0,25 0,75", "p")
