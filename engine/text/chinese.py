"""Chinese: jieba's word boundaries, found on the simplified spelling."""

import re
from itertools import chain

import numpy as np

from engine.arrays import Bools
from engine.text.characters import HAN, Codes, kinds, simplified, simplify, text_of
from engine.text.hints import PLAIN, Hints

STOP_WORDS = frozenset(
    """的 了 着 过 是 在 和 与 及 或 而 但 也 都 就 还 又 再 很 更 最 不 没 有 为 对 从 到 向 把 被
    让 给 以 于 之 其 该 这 那 此 各 每 个 些 等 所 地 得 吗 呢 吧 啊 我 你 您 他 她 它 将 已 会
    能 要 可 说 并 却 则 即 由 因 如 若 上 下 中 里 后 前 时 来 去 一 我们 你们 他们 她们 它们 自己
    这个 那个 这些 那些 这样 那样 这种 这是 一个 一些 一种 什么 怎么 因为 所以 但是 而且 并且 或者
    如果 虽然 不过 以及 对于 关于 由于 通过 已经 正在 可以 没有 不是 就是 还是 只是 其中 之后
    之前 同时 此外 表示 认为 进行""".split()
)
_PASSAGE = re.compile(".{1,2000}[^ ]*")  # short enough for its words to stay in the cache


def split(codes: Codes, wanted: Bools, hints: Hints) -> None:
    """Mark the word boundaries in the wanted characters of a batch. jieba sees only Han ones."""
    import rjieba  # loads its dictionary on import

    is_han = (kinds().take(codes) == HAN) & wanted
    is_kept = is_han.copy()
    is_kept[1:] |= is_han[:-1]  # one space after each run
    places = np.flatnonzero(is_kept)
    text = text_of(np.where(is_han, simplified().take(codes), np.uint32(0x20))[places])
    words = chain.from_iterable(map(rjieba.cut, _PASSAGE.findall(text)))
    lengths = np.fromiter(map(len, words), np.int64)
    starts = places.take(lengths.cumsum() - lengths)
    hints.at[is_han] = 0  # MeCab has been here if the text quotes some Korean
    hints.at[starts[is_han.take(starts)]] = PLAIN


def is_name(word: str) -> bool:
    """Of a person, a place or an organisation, by jieba's tags."""
    if not "\u3400" <= word[0] <= "\u9fff":
        return False
    import rjieba

    return rjieba.tag(simplify(word))[0][1].startswith(("nr", "ns", "nt"))
