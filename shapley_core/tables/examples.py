"""Tables that come with Plotly, each with a question worth asking of it."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Example:
    """``columns`` leaves out codes that only repeat another column. The first is the usual output."""

    title: str
    dataset: str
    columns: tuple[str, ...]

    def frame(self) -> pd.DataFrame:
        from plotly import data

        return getattr(data, self.dataset)()[list(self.columns)]


EXAMPLES = {
    "iris": Example(
        "Iris flowers", "iris", ("petal_width", "petal_length", "sepal_length", "sepal_width", "species")
    ),
    "gapminder": Example(
        "Life expectancy (Gapminder)", "gapminder", ("lifeExp", "gdpPercap", "continent", "year", "pop")
    ),
    "tips": Example("Restaurant tips", "tips", ("tip", "total_bill", "size", "day", "time", "sex", "smoker")),
    "wind": Example("Wind rose", "wind", ("frequency", "direction", "strength")),
}
