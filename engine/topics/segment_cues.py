"""What a sentence's wording says about whether it opens a story. Beeferman et al. 1999."""

import re
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats


def _opening(spaced: str, unspaced: str) -> str:
    """A sentence that starts with one of these words. Chinese puts no space after them."""
    return rf"^\W*(?:(?:{'|'.join(spaced.split())})\b|{'|'.join(unspaced.split())})"


_CUES = {
    "pronoun": _opening(
        """he she it they his her its their this that these those such both i we
        он она оно они его ее их это эт(?:от|а|и|о[йм]) так(?:ой|ая|ие) я мы
        그[는가의들]\\w* 그녀\\w* 이[는에를들날번]\\w* 이 그 해당 이런 이러한""",
        "他 她 它 这 该 此 其 本[届次] 双方 两国 各方 我们 当地(?!时间) 会议 会上 活动 报[道告]称",
    ),
    "connective": _opening(
        """but and however also yet so then thus still instead moreover furthermore therefore
        meanwhile nevertheless later earlier other another or now even
        но а и однако также кроме поэтому впрочем при ранее тем затем например напомним отмечается
        그러나 하지만 또 또한 한편 특히 다만 앞서 이어 반면 그리고 따라서 아울러 실제로?""",
        "但 而 同[时一] 另 还 目前 随后 不过 因此 所以 未来 下一步 截至 据[了介悉] 要 当天 通过 按",
    ),
    "addition": r"\b(?:also|too|another|также|тоже|또한?|역시)\b|还|也",
    "back reference": r"\b(?:this|these|such|эт\w{1,3}|данн\w+|이번|이같은|해당)\b|[此本这]次|该",
    "speech": r"^.{0,25}(?:\b(?:said|says|added|по словам|отметил|добавил)"
    r"|表示|指出|强调|[称说]，)",
    "quotation": r"^[\"“«`'‘「–—]",
    "recent": r"\b(?:today|tonight|yesterday|сегодня|вчера|накануне|오늘|어제|최근)"
    r"|[今昨][天日晚]|近日|日前|当地时间",
    "date": r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d[日일]"
    r"|\b(?:понедельник|вторник|среду|четверг|пятницу|субботу|воскресенье)"
    r"|\d (?:январ|феврал|март|апрел|ма[яй]|ию[нл]|август|сентябр|октябр|ноябр|декабр)",
    "dateline": r"^[^.]{0,30}(?:\(\w+\) ?[-–—]| --|=\w+[)\]]|기자 ?[=\]]|[讯电][ ）)])",
    "unstopped": r"[^.!?…。！？\s\"'”’»」)）]\W?$",
}
_PATTERNS = [re.compile(pattern, re.IGNORECASE) for pattern in _CUES.values()]
_TRANSITION = re.compile(
    _opening(
        """in.other.news turning.(?:now.)?to and.finally in.sports?,.\\w+
        к.другим.\\w+ о.погоде в.других.новостях 다음.소식\\w* 다음.뉴스\\w*""",
        "再来看 下面来看 接下来[看关]",
    ),
    re.IGNORECASE,
)
COUNT = len(_PATTERNS)
READ = 400  # characters at the start of a sentence, and its last few


def cues(sentences: Sequence[str]) -> Floats:
    """Whether each sentence has each cue, (sentences, cues)."""
    short = (one.strip()[:READ] + one.strip()[READ:][-5:] for one in sentences)
    return np.array([[bool(cue.search(one)) for cue in _PATTERNS] for one in short], float)


def transitions(sentences: Sequence[str]) -> Floats:
    """Whether each sentence announces another story, as a presenter would."""
    return np.array([bool(_TRANSITION.match(one[:READ])) for one in sentences], float)
