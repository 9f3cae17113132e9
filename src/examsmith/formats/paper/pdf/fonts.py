"""The fonts of a PDF. Typst brings its own for Latin, Greek, maths and code, but none for Chinese."""

from sys import platform

from examsmith.errors import ExamsmithError
from examsmith.formats.paper import typesetter
from examsmith.language import _, marked
from examsmith.language.folding import HAN

# 宋体 and 黑体 as Linux, macOS and Windows name them. Typst falls back on any other font that has the character.
_SONG = ("Noto Serif CJK SC", "Source Han Serif SC", "Noto Serif SC", "Songti SC", "SimSun", "STSong", "AR PL UMing CN")
_HEI = (
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Heiti SC",
    "PingFang SC",
    "Hiragino Sans GB",
    "SimHei",
    "Microsoft YaHei",
    "Noto Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
)
_REMEDIES = {
    "win32": marked('Add "Chinese (Simplified) Supplemental Fonts" under Optional features in Settings'),
    "darwin": marked("Download Songti SC in Font Book"),
}
_ON_LINUX = marked("Install Noto CJK (on Debian and Ubuntu: sudo apt install fonts-noto-cjk)")


def families() -> dict[str, list[str]]:
    installed = set(typesetter.installed_fonts().families())
    song, hei = ([name for name in names if name in installed] for names in (_SONG, _HEI))
    return {"song": song + hei, "hei": hei + song}


def has_chinese_font() -> bool:
    # Any Chinese font has this character, and few Japanese ones do.
    return not typesetter.unprintable("这")


def how_to_get_chinese_font() -> str:
    return _(_REMEDIES.get(platform, _ON_LINUX))


def require_chinese_font(paper: str) -> None:
    if HAN.search(paper) and not has_chinese_font():
        remedy = how_to_get_chinese_font()
        raise ExamsmithError(_("A PDF of this exam needs a Chinese font. {remedy}, or write a .docx.", remedy=remedy))
