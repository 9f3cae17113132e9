"""Material to write from, and a scripted model to write with."""

import os
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from tests.support.command import examsmith
from tests.support.provider import ScriptedProvider
from tests.support.writer import SoundModel, task_of

ENGLISH = """# The Earth

## Rocks

Basalt forms when runny lava cools quickly at the surface. Limestone builds up from the shells of tiny sea creatures.
Marble appears where heat and pressure bake older stone. Pumice floats because trapped gas leaves countless holes.

## Rivers

A delta grows where a slowing current drops its silt. Meanders wander sideways across flat valley floors.
Waterfalls retreat upstream as spray undercuts soft layers. Floods renew farmland by spreading fertile mud.

## Weather

Dew settles on grass during clear and windless nights. Thunder comes from air that lightning has expanded violently.
Monsoons reverse direction between summer and winter. Hailstones gain rings while updrafts toss them inside clouds.

## Glossary

- **erosion**: the wearing away of land by moving water or wind
- **deposition**: the laying down of sediment in a new place
- **evaporation**: the change of a liquid into a vapour below its boiling point
- **condensation**: the change of a vapour into droplets as it cools
- **infiltration**: the soaking of rain into the ground through small pores
- **transpiration**: the release of moisture from the leaves of plants
- **subduction**: the sinking of one tectonic plate beneath another
- **precipitation**: the falling of rain or snow from the sky
"""

CHINESE = """# 地球

## 岩石

玄武岩由喷出地表的熔岩迅速冷却而成。石灰岩来自海洋生物遗骸的长期堆积。高温高压能把原有岩层变成大理岩。浮石因为内部布满气孔而能漂在水上。

## 河流

入海口流速减慢，泥沙沉积形成三角洲。平原上的河道常常左右摆动成为曲流。瀑布下方受到冲刷，位置逐年向上游后退。洪水泛滥给农田带来肥沃的淤泥。

## 天气

晴朗无风的夜晚，草叶表面容易结露。闪电使空气急剧膨胀，于是产生雷声。季风的方向在冬夏两季恰好相反。冰雹在积雨云里反复升降，越长越大。

## 术语

- **侵蚀**：流水或风力破坏并带走地表物质的过程
- **蒸发**：液体在低于沸点时变成气体的过程
- **凝结**：水汽遇冷变成小水滴的过程
- **下渗**：雨水经孔隙进入土壤的过程
- **蒸腾**：植物通过叶片散失水分的过程
- **俯冲**：一个板块插入另一个板块之下的过程
"""

ALL_TYPES = "single_choice,multiple_choice,true_false,fill_blank,numeric,short_answer"


def saved(text=ENGLISH, name="earth.md"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def generate(*options, material=ENGLISH):
    """Run `generate --json` on a file of the material, or on none."""
    return examsmith("generate", *([saved(material)] if material else []), "--json", "-o", "exam.json", *options)


@contextmanager
def scripted_model(script=None, provider="openai", *, setting="EXAMSMITH_MODEL", delay=0.0):
    """Serve a script, a sound writer by default, and name it as the model."""
    with (
        ScriptedProvider(script or SoundModel(), delay) as server,
        patch.dict(os.environ, {**server.env(provider), setting: f"{provider}:scripted"}),
    ):
        yield server


def after_planning(*script):
    """A script whose first reply is a sound plan."""
    return [SoundModel(), *script]


def requests_to(task, server):
    return [request for request in server.requests if task_of(request) == task]


def writing(change):
    """A sound model, but each question that it writes passes through `change(reply, request)`."""
    model = SoundModel()

    def script(request):
        reply = model(request)
        if task_of(request) == "write":
            reply = change(reply, request)
            if isinstance(reply, dict) and reply.get("stem"):
                model.remember(reply)
        return reply

    return script


def options(*texts):
    """A writer's options, the first of them the key."""
    return [{"text": text, "correct": not place, "feedback": "-"} for place, text in enumerate(texts)]


def statuses(question):
    return {check["name"]: check["status"] for check in question["checks"]}
