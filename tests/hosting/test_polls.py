"""A room's answers are counted once each, cannot be cleared, and take bounded memory."""

from shapley_core.hosting import polls
from shapley_core.hosting.polls import Polls

CHOICES = ["yes", "no"]


def test_a_browser_s_first_answer_stands():
    room = Polls()
    name = room.name("", "Does it?", CHOICES)
    assert [room.vote(name, *vote) for vote in (("a", 0), ("a", 1), ("b", 1), ("c", 2))] == [1, 0, 1, 0]
    assert room.counts(name) == [1, 1]
    assert room.counts(room.name("", "Does it not?", CHOICES)) == [0, 0]


def test_only_a_question_that_a_page_has_shown_can_be_answered():
    room = Polls()
    for name in (Polls().name("", "Does it?", CHOICES), "99999999-ab-cd", "", "-"):
        assert not room.vote(name, "a", 0)
        assert room.counts(name) == []


def test_a_flood_fills_the_room_but_clears_nothing_and_time_empties_it():
    now = [0.0]
    room = Polls(lambda: now[0])
    name = room.name("", "Does it?", CHOICES)
    assert sum(room.vote(name, str(voter), 0) for voter in range(2 * polls.MAX_VOTERS)) == polls.MAX_VOTERS
    others = [room.name("", str(number), CHOICES) for number in range(2 * polls.MAX_POLLS)]
    assert sum(room.vote(other, "a", 0) for other in others) == polls.MAX_POLLS - 1
    assert room.counts(name) == [polls.MAX_VOTERS, 0]
    now[0] = polls.LIFETIME_SECONDS + 1
    assert room.counts(name) == [0, 0]
    assert room.vote(others[-1], "a", 0)
