"""Every route of a real `examsmith serve`, on SQLite and on PostgreSQL, under schemathesis.

    python -m fuzz.api [--examples 25] [--seed 0] [--only PATTERN] [--database sqlite|postgresql]

No answer may be a 5xx, and the server may log no traceback. The public routes must also do as their OpenAPI document
says. It all runs in a network namespace that has only loopback, so it needs Linux, `unshare` and `ip`.
"""

import argparse
import sys

from fuzz.api import isolation

DATABASES = ("sqlite", "postgresql")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=int, default=25, help="A route gets up to 7 times as many requests.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="A pattern for routes, such as 'POST /take'.")
    parser.add_argument("--database", choices=DATABASES, help="By default both, side by side.")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        databases = [options.database] if options.database else DATABASES
        runs = [isolation.start_again([*sys.argv[1:], "--database", name, "--isolated"]) for name in databases]
        return max(abs(run.wait()) for run in runs)
    if not isolation.has_only_loopback():
        parser.error("There is a network other than loopback here.")
    from fuzz.api.running import passes

    return 0 if passes(options.database, options.only, options.examples, options.seed) else 1


if __name__ == "__main__":
    sys.exit(main())
