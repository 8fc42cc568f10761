"""Which column is which."""

import re
from functools import lru_cache

from catalog.intake.headers import column_key, recognised

# Each field's usual names, the likeliest first.
_NAMES = {
    "id": "id docid documentid articleid 뉴스식별자 아이디 编号 編號 идентификатор",
    "title": "title headline subject 제목 标题 標題 заголовок название"
    " articletitle newstitle heading 기사제목 뉴스제목 헤드라인 新闻标题 新聞標題 文章标题 题目"
    " заглавие заголовокновости",
    "text": "text body content contents article fulltext abstract 본문 내용 正文 内容 內容 текст"
    " articlebody articletext bodytext maintext 기사본문 기사내용 텍스트 新闻内容 新聞內容 文章内容"
    " 文本 內文 текстновости текстстатьи содержание",
    "published": "published date publishedat pubdate publishdate publicationdate datetime"
    " 일자 날짜 작성일 日期 发布时间 дата датапубликации"
    " publisheddate datepublished 발행일 게시일 작성일자 보도일자 发布日期 發布日期 發布時間",
    "language": "language lang 언어 语言 語言 язык",
    "source": "source publisher outlet 언론사 출처 来源 來源 источник издание"
    " 매체 신문사 媒体 媒體 сми",
    "url": "url link 링크 链接 网址 ссылка 連結 網址",
    "categories": "categories category labels label 분류 카테고리 分类 类别 категория рубрика"
    " 범주 分類 類別 категории рубрики",
    "rejected": "rejected",
    "complete": "complete",
}
FIELDS = tuple(_NAMES)
# What serves as the text of a row without a body.
_STAND_INS = (
    "summary description 요약 摘要 аннотация описание"
    " keywords keyword 키워드 关键词 关键字 關鍵詞 關鍵字 ключевыеслова"
).split()
ADDED_BY_EXPORT = (
    *("filed", "suggested", "event", "events", "topic", "novelty"),
    *("duplicate_of", "cluster", "memberships", "bulletin"),
)


@lru_cache(maxsize=256)
def fields_of(columns: tuple[str, ...]) -> dict[str, str]:
    """The column that holds each field, whatever its letter case, spaces or language."""
    return recognised(columns, _NAMES)


@lru_cache(maxsize=256)
def stand_ins_of(columns: tuple[str, ...]) -> list[str]:
    keys = {column_key(column): column for column in reversed(columns)}
    return [keys[name] for name in _STAND_INS if name in keys]


def holds_words(columns: tuple[str, ...]) -> bool:
    return bool({"title", "text"} & fields_of(columns).keys() or stand_ins_of(columns))


def find_column(columns: tuple[str, ...], wanted: str) -> int | None:
    """By its name, or else by its number from 1."""
    for same in (str, column_key):
        if same(wanted) and same(wanted) in (keys := list(map(same, columns))):
            return keys.index(same(wanted))
    is_number = re.fullmatch("[0-9]{1,5}", wanted) and 0 < int(wanted) <= len(columns)
    return int(wanted) - 1 if is_number else None


@lru_cache(maxsize=256)
def assigned(columns: tuple[str, ...], choices: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    """The columns renamed so that each field has the one chosen for it, or none for ""."""
    places = {field: find_column(columns, column) for field, column in choices}
    chosen = {at: field for field, at in places.items() if at is not None}
    names = list(columns)
    for field in [*chosen.values(), *(field for field, column in choices if not column)]:
        while rival := fields_of(tuple(names)).get(field):
            names[names.index(rival)] = f"imported_{rival}"
    return tuple(chosen.get(at, name) for at, name in enumerate(names))


@lru_cache(maxsize=256)
def metadata_of(columns: tuple[str, ...]) -> dict[str, str]:
    """The other columns, by the names under which they are kept.

    What an export added is dropped; a user's own `topic` column is kept out of its way.
    """
    is_export = "filed" in columns and "suggested" in columns
    return {
        f"imported_{column}" if column in ADDED_BY_EXPORT else column: column
        for column in columns
        if column not in fields_of(columns).values()
        and not (is_export and column in ADDED_BY_EXPORT)
    }
