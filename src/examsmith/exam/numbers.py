"""Numbers as students type them. The practice page reads them with these same patterns and tables."""

import re
from decimal import Decimal

from examsmith.exam.question import Numeric
from examsmith.language.folding import fold

SUPERSCRIPTS = "[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+"
SYMBOLS = {
    **dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-", strict=True)),
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("×·⋅✕", "*"),
    "⁄": "/",
    "÷": "/",
    "。": ".",
    "℃": "°C",
    "℉": "°F",
    "º": "°",
    "µ": "μ",
    "￥": "¥",
}
_SYMBOL_TABLE = str.maketrans(SYMBOLS)

_DECIMAL = r"(?:[1-9][0-9]{0,2}(?:[, ][0-9]{3})+|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+"
_POWER = r"10 *(?:\^|\*\*) *[({]?([+-]?[0-9]{1,3})[)}]?"
# Groups: currency, sign, a bare power of ten, digits, their exponent in two spellings, denominator, unit.
NUMBER = (
    rf"^([$€£¥]?) *(?! )([+-]?) *(?! )(?:{_POWER}|({_DECIMAL})(?:[eE]([+-]?[0-9]{{1,3}})| *[*xX] *{_POWER})?)"
    rf"(?: */ *({_DECIMAL}))? *(.*)$"
)
UNIT_NOISE = r"[ ^*(){}]"

# Floating-point division must not push an answer that lies on the edge of the tolerance over it.
_SLACK = Decimal("1e-12")


def spell(text: str) -> str:
    """One spelling for the symbols of a number or a unit. Case stays: mW is not MW."""
    return re.sub(SUPERSCRIPTS, r"^\g<0>", fold(text, keep_case=True)).translate(_SYMBOL_TABLE)


def fold_unit(unit: str) -> str:
    return re.sub(UNIT_NOISE, "", spell(unit))


def read_quantity(text: str) -> tuple[float, str] | None:
    """The value and folded unit of an answer, or None if it does not start with a number."""
    spelt = spell(text)
    # The pattern would try every way to part the digits before it gave up at the line break.
    match = None if "\n" in spelt else re.match(NUMBER, spelt)
    if not match:
        return None
    currency, sign, power, digits, exponent, times_power, denominator, unit = match.groups()
    value = float(f"{sign}{_ungrouped(digits or '1')}e{power or exponent or times_power or 0}")
    divisor = float(_ungrouped(denominator or "1"))
    return (value / divisor, fold_unit(currency + unit)) if divisor else None


def accepted_range(question: Numeric) -> tuple[float, float]:
    value, tolerance = Decimal(repr(question.value)), Decimal(repr(question.tolerance))
    margin = tolerance + (0 if value == value.to_integral_value() else abs(value) * _SLACK)
    return float(value - margin), float(value + margin)


def _ungrouped(digits: str) -> str:
    return re.sub("[, ]", "", digits)
