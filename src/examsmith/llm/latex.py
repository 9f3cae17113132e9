r"""LaTeX that a model wrote into JSON with single backslashes.

`\frac`, `\beta`, `\rho`, `\times` and `\nu` are valid JSON, and decode as a control character and a few letters.
A tab or a new line may also be meant as one, so those two are judged by the word that they make and where it stands.
"""

import re

_LETTERS = {"\b": "b", "\f": "f", "\r": "r", "\t": "t", "\n": "n"}

_NEVER_MEANT = re.compile("[\b\f]|\r(?=[A-Za-z])")
# After a real tab or new line, no word would look like the rest of these.
_SURE = r"""
    \t(?=imes|heta|frac|binom|ilde|riangle|herefore|hicksim|woheadrightarrow|ext[a-z]*\{|ext(?:style|degree)|ag\{)
  | \n(?=(?:abla|eq|otin|leq|geq|less|gtr|subseteq|supseteq|parallel|rightarrow|Rightarrow|olimits|onumber)(?![A-Za-z]))
"""
# These could also be a real tab or new line, before a short word or a variable.
_SHORT = r"(?:\t(?=(?:o|op|an|anh|au)(?![A-Za-z]))|\n(?=(?:u|e|eg|i|ot|mid|cong|sim|exists|earrow|ewline)(?![A-Za-z])))"
_IN_PROSE = re.compile(
    rf"""{_SURE}
      | (?<=[^\s][ ]){_SHORT}(?![ei][.)])  # a line seldom ends in one space
      | (?:^|(?<=\bh)|(?<=[(=/]))\n(?=u(?![A-Za-z]|\s*[=(]|[.-]\w))  # the ν of "E = hν", but not a line "u = 3"
      | (?<![\n\t])\t(?=an\s?[\\(\t]|au(?![A-Za-z]))  # but not indentation
    """,
    re.VERBOSE,
)
_IN_MATHS = re.compile(f"{_SURE}|{_SHORT}", re.VERBOSE)
# A formula set out on lines of its own has real new lines, and "u = ..." may well be one of them.
_IN_SET_OUT_MATHS = re.compile(rf"{_SURE}|(?<!\n)(?<!^\$\$)(?<!^\\\[)(?<!\\\\)(?<!\}}){_SHORT}", re.VERBOSE)
_SPAN = re.compile(
    r"""(?P<code>```.*?```|`[^`\n]+`)
      | (?P<maths>\$\$.+?\$\$|\\\[(?:(?!(?<!\\)\\\[).)+?\\\]|\\\((?:(?!(?<!\\)\\\().)+?\\\)
                |(?<!\\)\$(?![ ])[^$]+?(?<![ \n\\])\$(?!\d))
      | .[^`$\\]*
    """,
    re.VERBOSE | re.DOTALL,
)


def restore_commands(text: str) -> str:
    return _SPAN.sub(_restore_span, _NEVER_MEANT.sub(_as_typed, text))


def _restore_span(span: re.Match[str]) -> str:
    text = span[0]
    if span["code"]:
        return text
    if span["maths"]:
        set_out = text.endswith(("\n$$", "\n\\]"))
        return (_IN_SET_OUT_MATHS if set_out else _IN_MATHS).sub(_as_typed, text)
    return _IN_PROSE.sub(_as_typed, text)


def _as_typed(control: re.Match[str]) -> str:
    return "\\" + _LETTERS[control[0]]
