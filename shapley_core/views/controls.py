"""Controls. Each reads its value from the address, and tells the browser how to write it there.

An address holds each value under a stable key, never under its label, and leaves defaults out. So keys,
option ids and defaults are promises: changing one changes what old links show.

A change takes the keys in ``resets`` back to their defaults, where "b" stands for b1 and b-anything too.
"""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, floor, isfinite
from typing import Literal, TypeAlias, TypeVar
from urllib.parse import parse_qsl, urlencode

from ..arrays import Array
from ..inputs.seeds import MAX_CONTROL_SEED
from ..models.formulas import parse_number
from ..notation import pretty
from .tree import Tree, as_html, as_picture

Value = TypeVar("Value")
#: A page's path, and the values in its address.
Address: TypeAlias = tuple[str, dict[str, str]]


def encode_number(value: float) -> str:
    return f"{value:z.10g}"


def address_of(path: str, values: Mapping[str, str]) -> str:
    """Relative to the app's own address. The Explorer's path is ""."""
    return f"{path}?{urlencode(values)}" if values else path


def split_address(address: str) -> Address:
    path, _, query = address.partition("?")
    return path, dict(parse_qsl(query, keep_blank_values=True))


def is_among(key: str, resets: Sequence[str]) -> bool:
    return key.partition("-")[0].rstrip("0123456789") in resets


def step_within(low: float, high: float) -> float:
    """A power of ten that cuts the range into 30 to 300 steps."""
    return float(f"1e{int(f'{(high - low) / 30:e}'.partition('e')[2])}")


class Controls(Tree):
    def __init__(self, values: Mapping[str, str]) -> None:
        super().__init__()
        #: What the address holds, by key.
        self.values = dict(values)
        #: The keys whose values could not be used.
        self.unusable: list[str] = []

    def get(self, key: str, default: str = "") -> str:
        return self.values.get(key, default)

    def read(self, key: str, default: Value, parse: Callable[[str], Value]) -> Value:
        if key not in self.values:
            return default
        try:
            return parse(self.values[key])
        except (ValueError, KeyError, OverflowError):
            self.unusable.append(key)
            self.remark(
                f"The address has a value for “{key}” that cannot be used here, so it shows the default."
            )
            return default

    def read_number(self, key: str, default: float, low: float, high: float) -> float:
        def parse(written: str) -> float:
            value = float(written.replace("−", "-"))
            if not isfinite(value) or not low <= value <= high:
                raise ValueError
            return value

        return self.read(key, float(default), parse)

    def _read_integer(self, key: str, default: int, low: int, high: int) -> int:
        return self.read(key, default, lambda written: low + range(low, high + 1).index(int(written)))

    def read_choice(self, key: str, options: Mapping[str, str], default: str) -> str:
        return self.read(key, default, {option: option for option in options}.__getitem__)

    def choice(
        self,
        label: str,
        key: str,
        options: Mapping[str, str],
        default: str | None = None,
        *,
        style: Literal["menu", "buttons", "pills"] = "menu",
        resets: Sequence[str] = (),
        hides_label: bool = False,
        help: str = "",
    ) -> str:
        """``options`` maps ids to labels. ``help`` is Markdown."""
        default = next(iter(options)) if default is None else default
        value = self.read_choice(key, options, default)
        self.caption.append(f"{label}: {options[value] or 'none'}")
        self.add(
            "choice",
            name=key,
            label=label,
            value=value,
            default=default,
            options=list(options.items()),
            style=style,
            resets=resets,
            hidesLabel=hides_label,
            help=as_html(help),
        )
        return value

    def choices(
        self,
        label: str,
        key: str,
        options: Mapping[str, str],
        default: Sequence[str] = (),
        *,
        style: Literal["menu", "pills"] = "menu",
        placeholder: str = "",
        resets: Sequence[str] | None = None,
        hides_label: bool = False,
    ) -> list[str]:
        """Any number of the options, in the order chosen. Their ids hold no comma."""
        ids = {option: option for option in options}
        value = self.read(
            key, list(default), lambda written: [ids[id_] for id_ in dict.fromkeys(written.split(",")) if id_]
        )
        self.caption.append(f"{label}: {', '.join(options[id_] for id_ in value) or 'none'}")
        self.add(
            "choices",
            name=key,
            label=label,
            value=",".join(value),
            default=",".join(default),
            options=list(options.items()),
            style=style,
            placeholder=placeholder,
            resets=resets,
            hidesLabel=hides_label,
        )
        return value

    def entry(
        self,
        label: str,
        key: str,
        default: str = "",
        *,
        lines: int = 1,
        placeholder: str = "",
        resets: Sequence[str] = (),
        hides_label: bool = False,
        help: str = "",
    ) -> str:
        """Text, kept exactly as typed, valid or not, so that a mistake loses nothing."""
        value = self.get(key, default)
        self.caption.append(f"{label}: {value or 'none'}")
        self.add(
            "entry",
            name=key,
            label=label,
            value=value,
            default=default,
            lines=lines,
            placeholder=placeholder,
            resets=resets,
            hidesLabel=hides_label,
            help=as_html(help),
        )
        return value

    def integer(self, label: str, key: str, low: int, high: int, default: int) -> int:
        """In a box, for a number such as a seed, whose neighbours have nothing to do with it."""
        value = self._read_integer(key, default, low, high)
        self.caption.append(f"{label}: {value}")
        self.add("entry", name=key, label=label, value=str(value), default=str(default), bounds=[low, high])
        return value

    def seed(self) -> int:
        return self.integer("Seed", "seed", 0, MAX_CONTROL_SEED, 0)

    def slider(
        self,
        label: str,
        key: str,
        low: float,
        high: float,
        default: float | None,
        step: float = 0.01,
        *,
        value: float | None = None,
        reach: tuple[float, float] | None = None,
        is_small: bool = False,
        is_stepped: bool = False,
    ) -> float:
        """Give ``value`` to show something other than what the address holds.

        With no ``default``, every move is written there.
        Any value from ``low`` to ``high`` can be typed. With ``reach``, the track covers only that part.
        """
        if value is None:
            value = self.read_number(key, low if default is None else default, low, high)
        start, stop = reach or (low, high)
        if not start <= value <= stop and abs(value) < 1e9 * step:
            start, stop = min(start, step * floor(value / step)), max(stop, step * ceil(value / step))
        self.caption.append(f"{label}: {encode_number(value)}")
        self.add(
            "slider",
            name=key,
            label=label,
            value=value,
            default=default,
            low=max(start, low),
            high=min(stop, high),
            step=step,
            bounds=[low, high],
            isSmall=is_small,
            isStepped=is_stepped,
        )
        return value

    def whole_number(self, label: str, key: str, low: int, high: int, default: int, step: int = 1) -> int:
        value = self._read_integer(key, default, low, high)
        return int(self.slider(label, key, low, high, default, step, value=value, is_stepped=True))

    def quantity(
        self,
        label: str,
        key: str,
        start: float,
        stop: float,
        usual: float,
        *,
        nearest: Callable[[float], float] = float,
        is_small: bool = False,
    ) -> float:
        """A number in the model's own units, on a track with round steps. Any value can be typed.

        ``nearest`` gives the value to show for one that the quantity cannot take.
        """
        step = step_within(start, stop) if start < stop else 1.0
        reach = step * floor(start / step), step * max(ceil(stop / step), floor(start / step) + 1)
        value = nearest(asked := self.read(key, usual, lambda written: parse_number(written, key)))
        self.slider(label, key, -1e300, 1e300, usual, step, value=value, reach=reach, is_small=is_small)
        if encode_number(value) != encode_number(asked):
            self.warning(f"{label} does not take the value {asked:z.6g}. Showing the nearest, {value:z.6g}.")
        return value

    def coefficients(
        self, defaults: Sequence[float], low: float, high: float, reaches: Sequence[tuple[float, float]] = ()
    ) -> tuple[float, ...]:
        """A row of small sliders for β, under the keys b1, b2 and so on."""
        reaches = reaches or [(max(low, -5), min(high, 5))] * len(defaults)
        beta = []
        with self.row("coefficients"):
            for j, (default, reach) in enumerate(zip(defaults, reaches, strict=True), 1):
                label, step = pretty(f"β{j}"), step_within(*reach)
                beta.append(self.slider(label, f"b{j}", low, high, default, step, reach=reach, is_small=True))
        return tuple(beta)

    def canvas(self, label: str, key: str, side: int, default: str) -> str:
        """A square of cells to paint. Its value has a 1 for each painted cell and a 0 for each other, in rows
        from the top."""

        def parse(written: str) -> str:
            if len(written) != side**2 or written.strip("01"):
                raise ValueError
            return written

        value = self.read(key, default, parse)
        self.add("canvas", name=key, label=label, value=value, default=default, side=side)
        return value

    def shaded(self, label: str, side: int, shades: Array) -> None:
        """Cells as in a `canvas`, only to look at. Each has a shade from 0 to 1."""
        self.add("canvas", label=label, side=side, shades=shades.round(2).tolist(), isFixed=True)

    def button(
        self,
        label: str,
        changes: Mapping[str, str | None],
        *,
        style: Literal["plain", "quiet", "primary", "remove"] = "plain",
        resets: Sequence[str] = (),
        clears: bool = False,
        forgets: Sequence[str] = (),
        picture: str = "",
    ) -> None:
        """It sets values, and removes those given as None. With ``clears`` all others go too.

        ``forgets`` has the ids of uploads that the server is to drop. ``picture`` is SVG.
        """
        self.add(
            "button",
            label=label,
            changes=changes,
            style=style,
            resets=resets,
            clears=clears,
            forgets=forgets,
            picture=as_picture(picture) if picture else None,
        )

    def link(
        self,
        label: str,
        path: str,
        values: Mapping[str, str] = {},
        *,
        resumes: bool = False,
        picture: str = "",
    ) -> None:
        """To a page with these values. With ``resumes``, to that page as the visitor left it."""
        shown = as_picture(picture) if picture else None
        self.add("link", label=label, to=address_of(path, values), resumes=resumes, picture=shown)
