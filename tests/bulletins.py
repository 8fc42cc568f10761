"""Invented stories to make bulletins of."""

PORT = [
    "Dockers at Port Halvern walked out on Monday after pay talks with the port authority failed.",
    "The dockers' union wants a pay rise of 9 percent, and the port authority has offered 4.",
    "Forty container ships are now waiting outside Port Halvern for the strike to end.",
    "The union said that dockers would unload no ships until the pay talks resume.",
]
COMET = [
    "Astronomers at the Quenby observatory photographed a comet with two tails on Tuesday.",
    "The comet will be visible through binoculars shortly before dawn.",
    "Its second tail is made of dust, the astronomers believe.",
    "The observatory will open its telescope to anyone who wants to see the comet and its tails.",
]
CUP = [
    "Marlow Rovers won the football cup on Sunday with a late goal from striker Ada Finch.",
    "Finch scored the goal in the last minute of the match against Deren United.",
    "It is the first cup for the Rovers, whose coach praised his striker after the match.",
    "Rovers fans will greet the team, the coach and the cup in Marlow.",
]
FLU = [
    "Hospitals began giving a new influenza vaccine to elderly patients on Friday.",
    "Doctors expect the vaccine to halve the influenza cases that reach hospitals.",
    "Patients need two doses of the vaccine, a month apart.",
    "The doctors also urged nurses in hospitals to take both doses before the influenza season.",
]
STORIES = {
    "en": [PORT, COMET, CUP],
    "ko": [
        [
            "할번 항구의 부두 노동자들이 3일 임금 협상 결렬로 파업에 들어갔다.",
            "노조는 임금 9% 인상을 요구했고 항구 당국은 4% 인상을 제시했다.",
            "파업으로 항구 밖에는 선박 40척이 대기하고 있다.",
            "노조는 임금 협상이 재개될 때까지 파업을 이어가고 선박 하역을 멈춘다.",
        ],
        [
            "퀜비 천문대의 천문학자들이 4일 꼬리가 두 개인 혜성을 촬영했다.",
            "이 혜성은 새벽에 망원경으로 관측할 수 있다.",
            "천문학자들은 혜성의 두 번째 꼬리가 먼지라고 본다.",
            "천문대는 혜성 관측을 위해 망원경을 개방한다.",
        ],
        [
            "말로 축구팀이 5일 결승전에서 공격수 핀치의 골로 우승했다.",
            "핀치는 결승전 경기 종료 직전에 골을 넣었다.",
            "감독은 경기 뒤 첫 우승을 이끈 공격수 핀치를 칭찬했다.",
            "축구팀과 감독은 말로에서 우승 행진을 한다.",
        ],
    ],
    "zh": [
        [
            "今天，哈文港码头工人因工资谈判破裂开始罢工。",
            "工会要求工资上涨百分之九，港口只同意上涨百分之四。",
            "罢工导致四十艘货船在港口外等待。",
            "工会表示，工资谈判恢复之前，码头工人不会为货船卸货。",
        ],
        [
            "近日，昆比天文台的天文学家拍摄到一颗有两条彗尾的彗星。",
            "这颗彗星黎明前可以用望远镜观测。",
            "天文学家认为，彗星的第二条彗尾由尘埃组成。",
            "天文台将开放望远镜，供公众观测彗星。",
        ],
        [
            "昨天，马洛足球队凭借前锋芬奇的进球夺得杯赛冠军。",
            "芬奇在比赛最后一分钟进球。",
            "教练在比赛后称赞前锋芬奇为球队带来首个冠军。",
            "球迷将在马洛迎接冠军球队和教练。",
        ],
    ],
    "ru": [
        [
            "В понедельник докеры порта Халверн начали забастовку после провала переговоров.",
            "Профсоюз докеров требует поднять зарплату на 9 процентов, порт предлагает 4.",
            "Из-за забастовки у порта ждут сорок судов.",
            "Профсоюз заявил, что докеры не разгрузят суда до новых переговоров о зарплате.",
        ],
        [
            "Астрономы обсерватории Квенби во вторник сняли комету с двумя хвостами.",
            "Комету можно увидеть в телескоп перед рассветом.",
            "Второй хвост кометы состоит из пыли, считают астрономы.",
            "Обсерватория откроет телескоп для всех, кто хочет увидеть комету.",
        ],
        [
            "Футбольная команда Марлоу вчера выиграла кубок благодаря голу нападающего Финча.",
            "Финч забил гол на последней минуте матча.",
            "После матча тренер похвалил нападающего за первый кубок команды.",
            "Болельщики встретят команду, тренера и кубок в Марлоу.",
        ],
    ],
}


def text_of(*stories):
    return " ".join(sentence for story in stories for sentence in story)
