import random

import pytest

from memory import (
    Channel,
    Effectiveness,
    EpisodicMemory,
    Forgetting,
    GreatestCue,
    Places,
    Sample,
    SemanticMemory,
    Succession,
    Use,
    consolidate,
)


def taught(semantic, *episodes):
    episodic = EpisodicMemory([f"field {k}" for k in range(len(episodes[0][0]))], semantic=[semantic])
    for episode in episodes:
        for event in episode:
            episodic.store(event)
        episodic.close()
    return semantic


def effectiveness(kind, *episodes):
    return taught((kind or Effectiveness)(3, lambda event: Use(*event)), *episodes)


@pytest.mark.parametrize("kind", [Effectiveness, GreatestCue])
def test_the_best_allowed_option_depends_on_the_condition(kind):
    memory = effectiveness(kind, *[[(0, 0.1, 1, 0.9), (1, 0.1, 1, 0.2)], [(0, 0.9, 1, 0.1), (1, 0.9, 1, 0.6)]] * 9)
    rng = random.Random(0)
    assert memory.choose(0.12, rng, explore=False)[:2] == (0, pytest.approx(0.9, abs=0.02))
    assert memory.choose(0.88, rng, explore=False)[:2] == (1, pytest.approx(0.6, abs=0.02))
    assert {estimate.option for estimate in memory.rank(0.12, [2, 1])} == {1, 2}


def test_the_mean_counts_misses_repeats_and_late_effects():
    memory = effectiveness(None, [(1, 0.5, 0.25, 0)] * 8 + [(1, 0.5, 0, 0.6)], [(1, 0.5, 1, 0.3)])
    assert memory.rules() == [pytest.approx((0, 1, 0.5, 0.5, 0.3, 3))]
    assert memory.rank(0.5, [1])[0] == pytest.approx((1, 0.3, 3, 0.3), abs=0.001)


def test_the_bonus_favours_an_untried_option_only_while_exploring():
    memory = effectiveness(None, [(0, 0.5, 1, 0.7), (0, 0.5, 1, 0), (2, 0.5, 1, 0.25)] * 20)
    assert memory.rank(0.5, [0, 1])[0].option == 0
    assert memory.rank(0.5, [0, 1], explore=True)[0].option == 1


def test_an_open_episode_goes_on_after_a_restore():
    events, (whole, first, second) = [(0, 0.5, 1, 0.5)] * 6, (effectiveness(None, [(1, 0, 1, 0)]) for _ in range(3))
    for event in events[:4]:
        first.observe(event)
    second.restore(first.state())
    consolidate(events[4:], [second])
    consolidate(events, [whole])
    assert second.rules() == whole.rules()


def test_the_papers_form_files_luck_apart_and_guesses_at_an_unknown_cue():
    episodes = [[(0, 0.5, 1, effect)] for effect in (0, 0, 0, 1)]
    memory = effectiveness(GreatestCue, *episodes, [(1, 0.5, 1, 0.6), (2, 0.5, 0, 0.1)])
    assert [(c.rho, c.beta) for c in memory.art.channels] == [(1, 1), (0.9, 0.1), (0.8, 0.2)]
    assert [estimate[:2] for estimate in memory.rank(0.5)] == [(0, 1), (1, pytest.approx(0.6)), (2, 0)]
    assert {memory.choose(0.1, random.Random(seed)).option for seed in range(20)} == {0, 1, 2}


@pytest.mark.parametrize(
    ("use", "cause"), [((3, 0, 1, 1), "option"), ((0, 1200, 1, 1), "condition"), ((0, 0, -1, 1), "seconds")]
)
def test_a_bad_use_is_refused(use, cause):
    with pytest.raises(ValueError, match=cause):
        effectiveness(None, [use])


def test_objects_and_their_places():
    places = Places(3, lambda event: None if event[0] < 0 else (event[0], event[1:]), dimensions=2)
    taught(places, [(1, 0.9, 0.9), (1, 0.2, 0.2), (-1, 0.5, 0.5), (2, 0.2, 0.21)], [(1, 0.22, 0.2)])
    often, once = places.where(1)
    assert (often.evidence, once.evidence) == (2, 1)
    assert often.span.centre == pytest.approx((0.21, 0.2))
    assert [place.object for place in places.what([0.21, 0.2])] == [1, 2]
    assert places.where(0) == places.what([0.5, 0.5]) == []


def test_which_kind_of_event_follows_which():
    succession = Succession(4, lambda event: None if event[0] < 0 else event[0])
    taught(succession, [(kind,) for kind in (0, 0, -1, 1, 0, 2, 0, 1, 3)], [(2,)])
    assert succession.after(0) == {1: 2 / 3, 2: 1 / 3}
    assert succession.after(3) == {}


def test_a_user_declares_a_kind_by_its_channels_and_feed():
    def meals(event):
        hour, hunger, eaten = event
        return Sample({"hour": [hour / 24], "hunger": [hunger]}, weight=2, amount=eaten) if eaten else None

    kind = SemanticMemory([Channel(1, name="hour"), Channel(1, name="hunger")], meals, Forgetting(capacity=2))
    taught(kind, [(8, 0.5, 0.25), (10, 0.1, 0), (19, 0.9, 1)], [(9, 0.5, 0.25)])
    fact = kind.recall({"hour": [8.5 / 24]})
    assert (fact.pattern["hunger"].centre, fact.evidence, fact.total) == ((0.5,), 4, 0.5)
    taught(kind, [(1, 0.1, 0.5)])
    assert [(fact.evidence, fact.total) for fact in kind.facts()] == [(2, 0.5), (2, 1)]  # no evidence is inherited
