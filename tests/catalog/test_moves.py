from catalog.filing.models import published
from catalog.filing.moves import moves
from catalog.taxonomy.tree import Tree
from tests.news import FINANCE, about, item, labelled


def test_long_texts_do_not_shrink_the_sample_of_what_would_move(desk, monkeypatch):
    news = [item(f"new-{at}", "Dividend", about(FINANCE, 90 + at)) for at in range(6)]
    desk.load(labelled() + news)
    desk.train()
    monkeypatch.setattr("catalog.corpus.batch.MOST_CHARACTERS", 1)  # a batch for each
    assert moves(published(desk.corpus), Tree(desk.corpus)).tried == 6
