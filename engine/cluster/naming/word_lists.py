"""The terms that say little about a subject, and those that mark where a phrase starts or ends."""

from engine.text import english, russian
from engine.text.tokens import BOUND, WEIGHTLESS


def _terms(*lists: str) -> frozenset[str]:
    words = " ".join(lists).split()
    return frozenset(english.stem(word) if word.isascii() else russian.stem(word) for word in words)


def _marked(mark: str, words: str) -> frozenset[str]:
    return frozenset(mark + word for word in words.split())


# No name holds these: bylines, mail headers, addresses, units, dates and the commonest verbs.
EMPTY = _terms(
    """reuter reuters afp writes wrote article subject re nntp newsreader edu com org gov www http
    https html htm email fax tel homepage website click welcome wikipedia encyclopedia
    mln dlrs dlr cts pct bln billion million thousand hundred percent vs shr shrs revs qtr qtly
    mths avg div bbl bpd stg inc corp co ltd plc one two three four five six seven eight nine ten
    monday tuesday wednesday thursday friday saturday sunday january february march april june
    july august september october november december jan feb apr jun jul aug sep sept oct nov dec
    today yesterday tomorrow ago last next earlier prior year month week told tell according mr
    mrs ms get got go going know think thought want like anyone someone anybody something anything
    everyone thanks please really actually still even well many would make made take took see seen
    come came use seem include find found thing lot another every around yes ok hi hello
    reportedly following known utc gmt aged""",
    """риа тасс интерфакс сообщает сообщил сообщается заявил рассказал сказал отметил пишет
    передает словам данным ранее сегодня вчера год лет млн млрд тыс руб тысяч миллион миллиард
    процент января февраля марта апреля мая июня июля августа сентября октября ноября декабря
    понедельник вторник четверг пятницу субботу воскресенье фото один два двух три трех пять стал
    является несколько напомним числе время куда всегда просто именно почти например др го""",
    """기자 특파원 앵커 뉴스 연합뉴스 뉴시스 무단 전재 재배포 오전 오후 이날 지난해 올해 작년 내년
    오늘 내일 어제 최근 이번 관련 가운데 현지 관계자 경우 때문 정도 이후 당시 속보 단독 포토 향년
    지난달 만 억 조 천""",
    """记者 本报 本报讯 讯 体育讯 娱乐讯 科技讯 财经讯 报道 消息 新浪 新华社 新华网 中新网 编辑 日电
    年 月 日 昨日 昨天 今天 今日 今年 去年 近日 日前 目前 时间 时候 据 据悉 称 元 万元 亿元 万 亿 图
    方面 情况 组图 导语 点击 感兴趣 很多 有限公司""",
)
# These can be part of a name, but alone they would fit any subject, or any web page.
VAGUE = _terms(
    """local home page site web online official free information info news search link new best top
    offer provide feature available read view related resource review guide list contact full
    latest description definition overview detail result copyright reserved
    total note first second third date term amount value unit company firm tonnes issue people
    time day side way part number problem question good great need help work system rise fall""",
    "человек люди день дело вопрос часть место раз случай работа страна жизнь большинство",
    """사진 제공 사람 공개 시작 추진 발생 발견 발표 진행 예정 확인 가능 생각 문제 이유 결과 이상
    의외 모습 예상""",
    "公司 问题 工作 发展 产品 行业 意见 人们 东西 事情 大家",
)
# What stands just before these is a writer's name, an address or a dateline.
AFTER_BYLINES = _terms("writes wrote edu com org gov 기자 특파원 时间 讯")

JOINERS = _marked(WEIGHTLESS, "of and на по в")  # Bank of Japan
SUFFIXES = _marked(BOUND, "화 성 권 제 자 주의 료 비 세 율 률")  # they make Korean nouns of nouns
BEFORE_VERBS = _marked(
    WEIGHTLESS,
    """to will would can could should may might must not don't didn't doesn't i we you he she they
    it who has have had is are was were be been не он она они мы я""",
)
AFTER_VERBS = _marked(BOUND, "하 한 할 해 했 함 합니다 한다 되 된 될 돼 됐 된다 적")
