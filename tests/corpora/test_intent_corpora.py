import pytest

from pptod.corpora import OUT_OF_SCOPE, open_corpus
from pptod.errors import InputError

CLEAN = [("Où est le quai, please?", "directions"), ("When do you open", "opening hours")]


def pairs(corpus, split="train"):
    return [(turn.user, turn.intent) for dialogue in corpus.dialogues(split) for turn in dialogue.turns]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", 'text,label\n"Où est le quai, please?",directions\nWhen do you open,opening hours\n', "utf-8"),
        ("a.csv", "Intent;Utterance\r\ndirections;{0}\r\n\r\nopening hours ; {1}\r\n", "cp1252"),
        ("a.csv", 'My intents\n\ntext,label\n"{0}",directions\n"When do\nyou open",opening hours\n', "utf-8-sig"),
        ("a.tsv", "text\tlabel\tlabel_text\n{0}\t0\tdirections\n{1}\t1\topening hours\n", "utf-16"),
        ("a.tsv", "What they said\tcategory\n{0}\tdirections\n{1}\topening hours\n", "utf-8"),
        ("a.json", '[{{"text": "{0}", "label": "directions"}}, {{"text": "{1}", "label": "opening hours"}}]', "utf-8"),
    ],
)
def test_a_table_as_people_save_it_reads_like_the_clean_one(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.format(*(said for said, _ in CLEAN)).encode(encoding))
    assert pairs(open_corpus(tmp_path / name)) == CLEAN


def test_file_names_give_the_splits_and_train_spells_the_labels(opened):
    rows = {"test": "Shut yet?,opening_hours\nSing,OOS", "train": "Open yet?,Opening Hours", "valid": "Hi,hello"}
    corpus = opened({f"{name}.csv": f"text,label\n{text}\n" for name, text in rows.items()})
    assert pairs(corpus, "test") == [("Shut yet?", "Opening Hours"), ("Sing", OUT_OF_SCOPE)]
    assert (list(corpus.splits), corpus.card) == (["train", "dev", "test"], None)


def test_half_empty_rows_are_counted_once_by_reason(opened):
    corpus = opened({"a.csv": "text,label\nHi,hello\nHm,\n,hello\nEr, \nBye,bye\n"}, "a.csv")
    assert pairs(corpus) == pairs(corpus) == [("Hi", "hello"), ("Bye", "bye")]
    assert corpus.skipped == {"a text without a label": 2, "a label without a text": 1}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("text,label\n", "has no rows"),
        ("Hi there,hello\nSee you,bye\n", "needs the columns `text` and `label`, and this has 'Hi there', 'hello'"),
        ("text,label\nGood,1\nBad,-1\n", "'1' and '-1' differ only in signs"),
        ("text,label\nPointers,C++\nDelegates,C#\n", "'C#' differ only in signs"),
    ],
)
def test_a_table_that_cannot_be_read_in_one_way_is_refused(opened, text, complaint):
    with pytest.raises(InputError, match=f"a.csv: .*{complaint}"):
        opened({"a.csv": text}, "a.csv")


def test_banking77_is_told_by_its_list_of_categories(opened):
    files = {"banking_data/categories.json": ["fees"], "banking_data/train.csv": 'text,category\n"\nWhy a fee?",fees\n'}
    corpus = opened(files)
    assert (corpus.card, pairs(corpus)) == ("banking77", [("Why a fee?", "fees")])


def test_a_few_shot_folder_gets_the_test_set_beside_it_and_no_other_label(opened):
    folders = ("train", "train_5", "valid", "test")
    files = {f"{name}/{file}": text for name in folders for file, text in (("seq.in", name), ("label", "fees"))}
    corpus = opened(files, "train_5")
    assert {split: pairs(corpus, split) for split in corpus.splits} == {
        "train": [("train_5", "fees")],
        "dev": [],
        "test": [("test", "fees")],
    }


def test_texts_and_labels_of_different_lengths_are_refused(opened):
    with pytest.raises(InputError, match=r"seq\.in has 2 lines and label 1"):
        opened({"train/seq.in": "one\ntwo\n", "train/label": "fees\n"})


def test_atis_has_one_label_for_two_intents_in_either_order(opened):
    lines = [f"BOS to oslo EOS\tO O B-city {intent}" for intent in ("atis_seat#atis_meal", "atis_meal#atis_seat")]
    assert pairs(opened({"data/atis-2.train.w-intent.iob": "\n".join(lines)})) == [("to oslo", "meal_and_seat")] * 2


def test_a_record_of_another_shape_is_named(opened):
    corpus = opened({"atis.test.w-intent.iob": "BOS hi EOS\tO O atis_meal\nno tab here\n"})
    with pytest.raises(InputError, match=r"w-intent\.iob, record 2: not in the corpus's format"):
        pairs(corpus, "test")


def test_snips_joins_its_chunks_and_mends_a_split_emoji(opened, tmp_path):
    (tmp_path / "FeedPet").mkdir()
    text = '{"FeedPet": [{"data": [{"text": "Feed  the "}, {"text": "\ud83d\udc31", "entity": "pet"}]}]}'
    (tmp_path / "FeedPet/train_FeedPet_full.json").write_bytes(text.encode("utf-8", "surrogatepass"))
    assert pairs(opened({})) == [("Feed the 🐱", "feed_pet")]
