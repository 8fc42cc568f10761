"""Just enough of each language to tell a heading from a scrap of a sentence."""

import re
from collections.abc import Sequence

from engine.text import english, russian
from engine.text.characters import simplify
from engine.text.tokens import BOUND, WEIGHTLESS

# Words that no heading holds: bylines, mail headers, units, dates, and verbs of reporting.
_ENGLISH = """reuter reuters afp writes wrote article subject re organization lines nntp posting
    host edu com org gov www http https html htm email mail fax tel newsreader reply distribution
    mln dlrs dlr cts pct bln billion million thousand hundred vs shr shrs revs qtr qtly mths avg
    oper stg one two three four five six seven eight nine ten monday tuesday wednesday thursday
    friday saturday sunday january february april june july august september october november
    december jan feb apr jun jul aug sep sept oct nov dec today yesterday tomorrow ago last next
    year month week told tell according mr mrs ms get got go going know think thought want like
    anyone someone anybody something anything everyone thanks please really actually still even
    well many would make made take took see seen come came use used seem include including find
    found thing lot another every yes ok hi hello homepage website click welcome wikipedia
    encyclopedia"""
_RUSSIAN = """риа тасс интерфакс сообщает сообщил сообщается сообщили заявил заявила рассказал
    отметил пишет передает словам данным ранее сегодня вчера год лет млн млрд тыс тысяч миллион
    миллиард процент января февраля марта апреля мая июня июля августа сентября октября ноября
    декабря понедельник вторник четверг пятницу субботу воскресенье фото один два три стал
    является несколько напомним числе время"""
_KOREAN = """기자 특파원 앵커 뉴스 연합뉴스 뉴시스 뉴스1 사진 제공 무단 전재 배포 재배포 금지 저작권
    오전 오후 이날 지난해 올해 작년 내년 오늘 내일 어제 최근 이번 관련 가운데 현지 관계자 경우 때문 정도
    이후 이상 당시 속보 단독 종합 포토 만 억 조 천"""
_CHINESE = """记者 本报 本报讯 讯 报道 消息 新浪 新华社 新华网 中新网 编辑 日电 电 年 月 日 昨日 昨天
    今天 今日 今年 去年 近日 日前 目前 北京时间 时间 据 据悉 称 元 万元 亿元 万 亿 图 组图 导语 点击"""
EMPTY = frozenset(
    [
        *map(english.stem, _ENGLISH.split()),
        *map(russian.stem, _RUSSIAN.split()),
        *_KOREAN.split(),
        *_CHINESE.split(),
    ]
)
JOINERS = frozenset(WEIGHTLESS + word for word in "of на по в".split())  # Bank of Japan
SUFFIXES = frozenset(BOUND + end for end in "화 성 권 제 자 가족 주의 료 비 세 율 률 형 용".split())
BEFORE_VERBS = frozenset(
    WEIGHTLESS + word
    for word in """to will would can could should may might must not don't didn't doesn't i we you
    he she they it who has have had is are was were be been не он она они мы я""".split()
)

_ENGLISH_NON_NOUN = re.compile(r".{2,}[^e]ed|.{3,}(?<![bpi])ly|.*'(?!s$).*")
_RUSSIAN_NON_NOUN = re.compile(
    r".{2,}(?:[аяеиу]ть|ться|тся|лся|л[аио]сь|[аяи]л[аио]|[аяую]ет|[аяую]ют|овал"
    r"|ый|ые|ых|ым|ыми|ого|ому|ую|[нкв]ая|[нкв]ое|[сц]к(?:ий|ой|ие|их|ом|им))"
)
_RUSSIAN_OBLIQUE = re.compile(r".*(?:[ое]м|[ое]в|ей|ой|[ая]ми?|[ая]х|[ыи]х|[ое]го|[уюе])")
_CHINESE_NOUNS = ("n", "vn", "an", "j", "l", "i", "eng", "x", "s")  # jieba's tags


def is_han(word: str) -> bool:
    return "\u3400" <= word[0] <= "\u9fff"


def is_hangul(word: str) -> bool:
    return "가" <= word[0] <= "힣"


def is_noun_phrase(words: Sequence[str], terms: Sequence[str]) -> bool:
    last = words[-1]
    if len("".join(words)) < 2 or len(set(terms)) < len(terms):
        return False
    if any(term.endswith("다") and term != word for word, term in zip(words, terms, strict=True)):
        return False
    if is_han(last):
        import rjieba

        return rjieba.tag(simplify(last))[-1][1].startswith(_CHINESE_NOUNS)
    if last.islower():
        return not (_ENGLISH_NON_NOUN if last.isascii() else _RUSSIAN_NON_NOUN).fullmatch(last)
    return True


def directness(words: Sequence[str], before: str) -> float:
    """How likely a mention is to be in the form that a heading takes: in Russian, the nominative."""
    if not "\u0400" <= words[0][0] <= "\u04ff":
        return 1
    return (0.05 if _RUSSIAN_OBLIQUE.fullmatch(words[0]) else 1) * (1 if before else 5)
