"""Share one progress bar among the stages of a job."""

from ...arrays import Progress


def stage(progress: Progress, start: float, end: float) -> Progress:
    return lambda fraction: progress(start + (end - start) * fraction)
