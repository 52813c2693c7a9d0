"""The `shapley-explorer` command, which is also `python -m shapley_core`."""

import sys


def main() -> int:
    try:
        from . import cli  # It takes seconds, in which Ctrl-C may come.
    except KeyboardInterrupt:
        return 130
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
