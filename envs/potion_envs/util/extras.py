"""What to say when an optional dependency is missing."""

from importlib.util import find_spec


def require(extra: str, *modules: str) -> None:
    """Raise an ImportError that gives the install command, unless the modules are all there."""
    for module in modules:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f"this needs {module}, which comes with Potion Zoo's {extra!r} extra. "
                f'In a clone of the project, run: pip install ".[{extra}]"',
                name=module,
            )
