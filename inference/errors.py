"""Faults in what a person supplied. Their messages are fit to show as they are."""


class InputError(ValueError):
    """A file, an annotation or a request cannot be used; the message says where and why."""


class CycleError(InputError):
    """Edges contradict each other. `path` lists segment indices, each before the next, the last before the first."""

    def __init__(self, path: list[int], message: str | None = None) -> None:
        self.path = path
        super().__init__(message or "the edges form a cycle: " + " → ".join(map(str, [*path, path[0]])))
