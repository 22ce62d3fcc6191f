"""The `shapdash` command."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from shapdash.errors import InputError, refusing_broken_text


def main(arguments: Sequence[str] | None = None) -> int:
    """Run an analysis, or with no command open the dashboard. Returns the exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (
        arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")
    ):
        return _open_dashboard(arguments)

    # On every core, an idle thread of OpenBLAS would spin for 2^28 cycles once NumPy has loaded.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # With one allocator for both, NumPy reuses the pages that Arrow has freed, and the reverse.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    try:
        with _loading_libraries():
            from shapdash.cli.parser import build_parser

            parser = build_parser(arguments)
        options = parser.parse_args(arguments)
        with refusing_broken_text():
            options.run(options)
    except InputError as error:
        print(f"shapdash: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _loading_libraries() -> Iterator[None]:
    """Keep the garbage collector from walking what is loaded here, which stays for good."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _open_dashboard(streamlit_options: list[str]) -> int:
    with _loading_libraries():
        from streamlit.web import cli

        from shapdash.analyses.base import analyses

        analyses()
    package = Path(__file__).parents[1]
    folder = package / "_app" if (package / "_app" / "app.py").exists() else package.parent
    return int(
        cli.main(["run", str(folder / "app.py"), *streamlit_options], prog_name="streamlit") or 0
    )
