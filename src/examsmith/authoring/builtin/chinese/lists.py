"""Lists inside a sentence, and the sentences that lead into one."""

import re
from collections.abc import Iterator

from examsmith.authoring.builtin.chinese.phrases import as_term
from examsmith.authoring.builtin.reader import Enumeration

NUMERALS = "零一两三四五六七八九十"

_COUNT = r"(?<![第\d十这那])([两二三四五六七八九2-9]) ?(?:大类|[个种类大步层项条])"
_MEMBER = "[^，。；：、如]{2,14}?"
_LAST_LINK = re.compile("(?<=..)(?:以及|(?<![饱共])和|与|及|或者?)(?=..)")
_LIST = re.compile(
    rf"(?P<link>：|——|分为|分成|分别[是为]|包括|包含|可?导致|例?如|由|有|是指?|为)(?P<members>{_MEMBER}(?:、{_MEMBER})*(?:、|以及|和|与|及|或者?){_MEMBER})"
    rf"(?P<tail>等[^，。；]*|(?:这|共)?{_COUNT}[^，。；]{{0,5}}|(?:组成|构成)|)(?=[，。；])"
)


def enumerations(text: str) -> Iterator[Enumeration]:
    for found in _LIST.finditer(text):
        *first, last = found["members"].split("、")
        members = tuple(part.strip() for part in (*first, *_LAST_LINK.split(last, maxsplit=1)))
        if not all(as_term(member) and "的" not in member for member in members):
            continue
        before, link, tail = text[: found.start()], found["link"], found["tail"]
        ends_sentence, is_open = text[found.end()] == "。", tail.startswith("等")
        is_counted = len(members) in (announced_count(before), announced_count(tail))
        if not first and link in ("是", "为", "有", "如", "：") and not is_counted:
            continue
        if not ends_sentence or link in ("如", "例如"):
            yield Enumeration(members)
        elif link in ("：", "——"):
            yield Enumeration(members, before if is_counted else "", complete=is_counted, lead_is_sentence=True)
        elif link == "由" and tail and not is_open:
            yield Enumeration(members, f"{before.removesuffix('是')}的组成部分包括", complete=True)
        elif link in ("分为", "分成") or (is_counted and link != "由"):
            yield Enumeration(members, before + link, complete=not is_open)
        else:
            yield Enumeration(members, before + link if link in ("包括", "包含", "有") and first else "")


def lead(text: str, count: int) -> str:
    text = re.sub("^如[上下]?图.{0,6}所示，", "", text)
    number = NUMERALS[count] if count < len(NUMERALS) else str(count)
    text = re.sub("(?:以下|如下|下列|下面)(?:几(.))?(?=[步阶])", lambda found: number + (found[1] or "个"), text)
    return re.sub("以下|如下|下列|下面", "", re.sub("(?:以下|如下|下列|下面)几", number, text)).rstrip("：。") + "。"


def announced_count(lead: str) -> int | None:
    counts = re.findall(_COUNT, lead)
    return (
        None
        if not counts
        else int(counts[-1])
        if counts[-1].isdigit()
        else NUMERALS.index(counts[-1].replace("二", "两"))
    )


def announces_steps(lead: str) -> bool:
    return bool(re.search("步骤|阶段|依次|顺序|流程|[两三四五六]步", lead))
