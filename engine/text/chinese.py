"""Chinese: jieba's word boundaries, found on the simplified spelling."""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from engine.text.characters import simplify
from engine.text.hints import PLAIN, Hints

STOP_WORDS = frozenset(
    """的 了 着 过 是 在 和 与 及 或 而 但 也 都 就 还 又 再 很 更 最 不 没 有 为 对 从 到 向 把 被
    让 给 以 于 之 其 该 这 那 此 各 每 个 些 等 所 地 得 吗 呢 吧 啊 我 你 您 他 她 它 将 已 会
    能 要 可 说 并 却 则 即 由 因 如 若 上 下 中 里 后 前 时 来 去 一 我们 你们 他们 她们 它们 自己
    这个 那个 这些 那些 这样 那样 这种 这是 一个 一些 一种 什么 怎么 因为 所以 但是 而且 并且 或者
    如果 虽然 不过 以及 对于 关于 由于 通过 已经 正在 可以 没有 不是 就是 还是 只是 其中 之后
    之前 同时 此外 表示 认为 进行""".split()
)


def split(texts: Mapping[int, str], hints: Hints) -> None:
    """Mark the word boundaries of texts, given by their offsets in the batch."""
    import rjieba  # loads its dictionary on import

    words = chain.from_iterable(map(rjieba.cut, map(simplify, texts.values())))
    lengths = np.fromiter(map(len, words), np.int64)
    starts = lengths.cumsum() - lengths  # as if the texts followed each other directly
    beginnings = np.cumsum([0, *map(len, texts.values())])
    gaps = np.fromiter(texts, np.int64) - beginnings[:-1]
    hints.at[starts + np.repeat(gaps, np.diff(np.searchsorted(starts, beginnings)))] = PLAIN
