import pytest

from catalog.intake.documents.wrapping import unwrap


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("inter-", "national", "international"),
        ("well-", "known", "well-known"),
        ("anti-", "American", "anti-American"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("co-", "op", "co-op"),
        ("1990-", "1995", "1990-1995"),
        ("ships—", "all", "ships—all"),
        ("ships -", "all", "ships - all"),
        ("прави-", "тельство", "правительство"),
        ("из-", "за", "из-за"),
        ("кто-", "нибудь", "кто-нибудь"),
        ("золо-", "то", "золото"),
        ("har\xad", "bour", "harbour"),
    ],
)
def test_a_hyphen_goes_only_if_wrapping_put_it_there(end, start, word):
    opening = "The co-op said on Monday that it had spoken of the"
    assert unwrap(f"{opening} {end}\n{start} again.") == f"{opening} {word} again."


def test_korean_wrapped_inside_words_gets_no_space_there():
    lines = [
        "일주일 동안 이어진 폭풍이 지나가자 항구",
        "가 월요일에 다시 문을 열었고 첫 배들은",
        "정오가 되기 전에 짐을 모두 내렸다고 책임",
        "자가 밝혔다.",
    ]
    assert unwrap("\n".join(lines)) == f"{lines[0]}{lines[1]} {lines[2]}{lines[3]}"


def test_chinese_is_joined_without_spaces_and_an_indent_starts_a_paragraph():
    lines = ["　　持续一周的风暴过后，港口于星期一重新", "开放，首批船只在中午之前就卸完了货物。"]
    paragraph = "".join(lines).strip()
    assert unwrap("\n".join(lines * 2)) == f"{paragraph}\n{paragraph}"


@pytest.mark.parametrize(
    "text",
    [
        "Bring these things along to the harbour office on Monday:\n"
        "- a passport, or another document with a photograph\n"
        "- the papers of the ship and the list of its crew\n2. A pen.",
        "Port        Ships unloaded in the week     Tonnes\n"
        "busan       thirty-one, with two tankers   90,000\nAll in all.",
        "The harbour reopened on Monday after the storms.\n"
        "The first ships were unloaded well before noon.\nTraders were glad of it.",
        "Harbour reopens after a week of storms\nFirst ships are unloaded before noon\nRelief",
        "> the harbour reopened on Monday after a week of\n> storms, I hear.\nSo it did.",
    ],
)
def test_lists_tables_quotations_and_short_paragraphs_keep_their_lines(text):
    assert unwrap(text) == text
