"""Filing a text that is not stored."""

from catalog.corpus.batch import Batch, Entry, analyse
from catalog.filing import versions
from catalog.filing.filing import decide
from catalog.filing.models import published
from catalog.meaning import encoding
from catalog.taxonomy.tree import Tree
from engine.classify.examples import Suggestion
from engine.text.tokens import Text, Tokens


def file_text(tree: Tree, text: Text, source: str = "") -> tuple[str, list[Suggestion]]:
    """Its language, and the verdicts that the pipeline would give it."""
    entry = Entry(1, 0, 0, None, None, source, text, Tokens("", "", ""), None)
    batch = Batch(tree.corpus, [entry])  # whose writes are never made
    analyse(batch)
    if not batch.entries:  # the pipeline would set it aside
        return "", []
    trained = versions.load(published(tree.corpus))
    if trained.meaning_model:
        from engine.vectors.meaning import opening

        [entry.vector] = encoding.encoder()([opening(text)])
    return entry.tokens.language, decide(batch, tree, trained)[0]
