"""Groups, the event, and how much work to do."""

from collections.abc import Sequence
from dataclasses import replace

from shapley_core import InputError
from shapley_core.models.formulas import parse_number
from shapley_core.studies import checks
from shapley_core.studies.document import MAX_NAME_LENGTH, MAX_SEED, checked_groups
from shapley_core.studies.fields import MAX_GROUPS, group_keys
from shapley_core.studies.study import Study

from .draft import Draft

GROUPS, SETTINGS = "Groups", "Settings"


def groups(draft: Draft, names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    draft.page.remark("A group is one player, with one share. Inputs in no group stay single.")
    rows = [group_keys(row) for row in range(1, MAX_GROUPS + 1)]
    found: dict[str, tuple[str, ...]] = {}
    for row in draft.rows_in_use(rows):
        name_key, members_key = rows[row - 1]
        with draft.page.row("fields"):
            inside = draft.inputs_menu("Inputs of the group", members_key, names, "A group")
            name = draft.box("Its name", name_key, placeholder="optional")
            draft.remove_button(rows[row - 1])
        if inside:
            with draft.checking(GROUPS):
                name = name if name.strip() else " + ".join(inside)[:MAX_NAME_LENGTH]
                if name in found:
                    raise InputError("Two groups have the same name. Rename one.")
                found = checked_groups(found | {name: inside}, names)
        elif name:
            draft.await_more("This group counts once it has inputs.", has_begun=True)
    return found


def with_settings(draft: Draft, study: Study) -> Study:
    threshold = draft.box(
        "Event: the output is above", "threshold", placeholder="Empty: analyse the output itself"
    )
    with draft.checking(SETTINGS):
        study = replace(
            study, threshold=parse_number(threshold, "The threshold") if threshold.strip() else None
        )
    with draft.page.row("fields"):
        budget = draft.box("Most model runs", "budget", placeholder="automatic").strip()
        seed = draft.box("Seed", "seed", placeholder="0").strip()
    with draft.checking(SETTINGS):
        study = replace(
            study, budget=_whole(budget, "The budget", 1, draft.page.host.limits.runs) if budget else None
        )
    with draft.checking(SETTINGS):
        study = replace(study, seed=_whole(seed or "0", "The seed", 0, MAX_SEED))
    return replace(study, title=draft.box("Title of the report", "title", placeholder="optional"))


def _whole(typed: str, label: str, low: int, high: int) -> int:
    # A float would round a long seed.
    is_digits = typed.isascii() and typed.isdigit() and len(typed) < 30
    return checks.whole_number(label, int(typed) if is_digits else parse_number(typed, label), low, high)
