import textwrap

import pytest

from engine.text.sentences import sentences

CASES = [
    [],
    ["Dr. Lee met Sen. J. K. Hale at 9 a.m. on Jan. 5.", "Prices rose 3.5 percent."],
    ["The U.S. Navy left the U.K.", "The port is quiet."],
    ['"Why now?" she asked.', '"Nobody knows."', "He was 21.", "Acme Inc. agreed!"],
    ["1. Open the gate.", "2. Let the ship in."],
    ["А. С. Иванов приехал в г. Омск в 2020 г.", "Завод выпустил 5 тыс. машин."],
    ["항구가 3.5일 만에 열렸다.", '그는 "다행이다!" 라고 말했다.', "iPhone 수출도 늘었다."],
    ["港口今天重新开放。", "他说：“船都回来了！”", "真的吗？"],
]


def split(text):
    return [" ".join(text[start:end].split()) for start, end in sentences(text)]


@pytest.mark.parametrize("expected", CASES)
def test_sentences_end_at_their_stops_but_not_at_abbreviations(expected):
    assert split(" ".join(expected)) == expected


def test_chinese_and_careless_korean_need_no_space():
    assert split("港口开放。船回来了。") == ["港口开放。", "船回来了。"]
    assert split("항구가 열렸다.배가 들어왔다.") == ["항구가 열렸다.", "배가 들어왔다."]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_lines_are_joined_and_a_heading_stands_alone(newline):
    body = [
        "The harbour reopened on Monday after a week of storms that kept the Northern Star and"
        " eleven other ships waiting outside the breakwater at Port Alder.",
        "Pilots expect to clear the queue by Friday.",
    ]
    text = "Harbour reopens\n" + textwrap.fill(" ".join(body), 48)
    assert split(text.replace("\n", newline)) == ["Harbour reopens", *body]


def test_a_list_of_headlines_is_not_taken_for_wrapped_text():
    lines = ["Harbour reopens after a week of storms", "Bank holds rates for a third month"] * 2
    assert split("\n".join(lines)) == lines
