from pptod.decoding.drafts import Drafter, common_phrases


def test_a_draft_follows_the_longest_common_phrase():
    phrases = common_phrases([[1, 2, 3, 4]] * 4 + [[9, 2, 3, 5]] * 3)
    assert Drafter(phrases, [])([1], 3) == [2, 3, 4]
    assert Drafter(phrases, [])([9], 3) == [2, 3, 5]


def test_without_a_phrase_a_draft_copies_the_input():
    assert Drafter({}, [7, 8, 9, 6])([1, 8], 2) == [9, 6]


def test_a_rare_phrase_is_not_kept():
    assert common_phrases([[1, 2, 3]] * 2) == {}
