"""Gives each parser long runs of one short piece, which a fuzzer's inputs are too short to hold. Needs Linux.

python -m fuzz.repeats [TARGET...] [--tries 100] [--length 5000] [--seed 1]

A run stands at a random place in a sound input. It fails if four times the length takes over ten times the time.
"""

import argparse
import re
from random import Random

from fuzz.mutations import MARKS
from fuzz.targets import TARGETS, Target
from fuzz.trying import attempt, confined

_PIECES = [*MARKS, "a", "A", "1", "一", "\r", "a ", "1.", "A.", "a\n", " \n", "\n ", "$a ", "*a ", "[a](", "<a ", '{"']
# Below this, the time is mostly that of the sound input around the run.
_NOTICEABLE = 0.03
_GROWTH = 10
_LONGEST_SECONDS = 3


def _fault(target: Target, before: bytes, piece: bytes, after: bytes, length: int) -> str:
    def tried(size: int, seconds: float) -> tuple[str, float]:
        return attempt(target, before + piece * (size // len(piece)) + after, seconds)

    fault, seconds = tried(length, _LONGEST_SECONDS)
    if fault or seconds < _NOTICEABLE:
        return fault
    # Where it is stopped is most likely where the time goes. It gets two chances, since collecting garbage takes time.
    return tried(4 * length, _GROWTH * seconds)[0] and tried(4 * length, _GROWTH * seconds)[0]


def _findings(target: Target, tries: int, length: int, random: Random) -> dict[str, str]:
    seeds = [seed.decode(errors="ignore") for seed in target.seeds()]
    findings = {}
    for _try in range(tries):
        seed = random.choice(seeds)
        at = random.choice([0, *(found.end() for found in re.finditer(r"\w+|\W", seed))])
        piece = random.choice(
            (
                random.choice((" ", " ", "\n", "1", "a")),
                random.choice(_PIECES),
                random.choice(_PIECES) + random.choice(_PIECES),
                seed[max(0, at - random.choice((1, 2, 3, 6, 12, 30))) : at] or " ",
            )
        )
        after = random.choice(("", "x", "\n")) + seed[at:]
        if fault := _fault(target, seed[:at].encode(), piece.encode(), after.encode(), length):
            findings[fault] = f"{piece!r} after {seed[:at][-20:]!r}"
    return findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="By default, all of fuzz/targets.py.")
    parser.add_argument("--tries", type=int, default=100)
    parser.add_argument("--length", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    count = 0
    with confined():
        for name in options.targets or TARGETS:
            findings = _findings(TARGETS[name], options.tries, options.length, Random(options.seed))
            print(f"{name}: {len(findings)} findings", flush=True)
            for fault, example in findings.items():
                print(f"    {fault}: {example}", flush=True)
            count += len(findings)
    raise SystemExit(f"{count} findings." if count else 0)


if __name__ == "__main__":
    main()
