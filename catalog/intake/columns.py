"""Which column is which."""

import re
from functools import lru_cache

from catalog.taxonomy.tree import name_key

# Each field's usual names, the likeliest first.
_NAMES = {
    "id": "id docid documentid articleid 뉴스식별자 아이디 编号 идентификатор",
    "title": "title headline subject 제목 标题 標題 заголовок название",
    "text": "text body content contents article fulltext abstract 본문 내용 正文 内容 內容 текст",
    "published": "published date publishedat pubdate publishdate publicationdate datetime"
    " 일자 날짜 작성일 日期 发布时间 дата датапубликации",
    "language": "language lang 언어 语言 язык",
    "source": "source publisher outlet 언론사 출처 来源 來源 источник издание",
    "url": "url link 링크 链接 网址 ссылка",
    "categories": "categories category labels label 분류 카테고리 分类 类别 категория рубрика",
    "rejected": "rejected",
    "complete": "complete",
}
FIELDS = tuple(_NAMES)
ADDED_BY_EXPORT = (
    *("filed", "suggested", "event", "events", "topic", "novelty"),
    *("duplicate_of", "cluster", "memberships", "bulletin"),
)


@lru_cache(maxsize=256)
def fields_of(columns: tuple[str, ...]) -> dict[str, str]:
    """The column that holds each field, whatever its letter case, spaces or language."""
    keys = {re.sub(r"[\W_]", "", name_key(column)): column for column in reversed(columns)}
    keys |= {column: column for column in columns if column in _NAMES}
    found = (
        (field, [keys[n] for n in names.split() if n in keys]) for field, names in _NAMES.items()
    )
    return {field: matches[0] for field, matches in found if matches}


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
