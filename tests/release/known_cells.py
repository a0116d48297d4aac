"""Rows whose right text is known, in the forms in which old databases store it."""

import random

PHRASES = {
    "western": (
        "Müller|Köln|São Paulo|Françoise|Málaga|Ångström|Øresund|José Muñoz|Zoë|crème brûlée|Straße 5|"
        "Grüße aus München|L’été à Paris|¿Qué pasó ayer?|Não há pão|“Déjà vu” – encore|Prix : 25 €|"
        "Smörgåsbord på fredag|"
        "Perché è così|Œuvres complètes|naïve café…|Größe: 12 m²|© 2009 Société Générale|Þórður á Íslandi|Voilà tout|"
        "Die Bäckerei öffnet früh|El niño comió piña|A população cresceu|Blåbærsyltetøy|20 °C à l’ombre"
    ),
    "russian": (
        "Москва|Привет, мир|Новости нашего города|Вчера вечером мы долго гуляли|Ёлка и подарки|Пекарня «Колосок»|"
        "Доставка по всей стране|Цена — 250 рублей|Ольга Петрова|Заказ № 15 отправлен|Спасибо за покупку|Главная|"
        "Связаться с нами|Погода на завтра|Счёт оплачен|Нижний Новгород|Оставьте свой отзыв|Расписание поездов"
    ),
    # The second bytes of 淺, 誠, 錦 and 運 are backslashes in GBK, and that of 獨 is a brace.
    "chinese": (
        "北京|你好，世界|今天的天气很好|欢迎光临我们的商店|订单已经发货|联系我们|上海市浦东新区|王小明|新闻中心|"
        "请输入您的密码|淺談資料庫|真誠|錦繡前程|祝你好運|獨立思考|价格：二十五元|这是第一篇文章|火车时刻表"
    ),
}
PHRASES = {language: phrases.split("|") for language, phrases in PHRASES.items()}
PHRASES["any"] = [*PHRASES["western"], *PHRASES["russian"], *PHRASES["chinese"], "Dobrý večer", "καλημέρα", "Thanks 😀"]
# What a dump must escape, and what only looks like its own syntax.
AWKWARD = [
    "",
    "",
    "",
    " it's",
    ' "x"',
    " C:\\new\\",
    "\nline 2\r\n",
    "\t",
    "');--",
    " CHARSET=latin1;",
    " 50%_",
    ' ";i:1;',
]


def as_latin1(data):
    """As MySQL reads it: windows-1252, with controls in its five gaps."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in data)


def twice(text):
    return as_latin1(text.encode()).encode()


def serialize(value, store):
    if isinstance(value, dict):
        items = b"".join(serialize(key, store) + serialize(item, store) for key, item in value.items())
        return b"a:%d:{%s}" % (len(value), items)
    if isinstance(value, int):
        return b"i:%d;" % value
    # A tuple stands for a value that was serialized before it was put in.
    data = serialize(value[0], store) if isinstance(value, tuple) else store(value)
    return b's:%d:"%s";' % (len(data), data)


def known_rows(forms, count=500):
    """`forms` maps a column to a language and a way to store text.

    Further columns mix the forms, hold serialized values, and hold bytes, many of which look like garbled text.
    Returns the columns, the stored rows and the right ones.
    """
    chance = random.Random(1)

    def text(language):
        return ". ".join(chance.choices(PHRASES[language], k=chance.choice([1, 1, 2, 6]))) + chance.choice(AWKWARD)

    stored, right = [], []
    for number in range(count):
        values = [(text(language), store) for language, store in forms.values()]
        language, store = chance.choice(list(forms.values())[:3])
        values.append((text(language), store))
        option = {"title": text(language), text(language): number, "more": {0: ({"inner": text(language)},)}}
        blob = chance.choice([chance.randbytes(40), twice(text("western")), b"\xbf\\'\xe0\\", bytes([number % 256])])
        stored.append([*(put(value) for value, put in values), serialize(option, store), blob])
        right.append([*(value.encode() for value, _ in values), serialize(option, str.encode), blob])
    return [*forms, "mixed", "serialized", "bytes"], stored, right


def wrong_cells(found, right):
    assert len(found) == len(right) and sum(map(len, right)) >= 2500
    pairs = (pair for rows in zip(found, right, strict=True) for pair in zip(*rows, strict=True))
    return [tuple(cell.decode(errors="replace") for cell in pair) for pair in pairs if pair[0] != pair[1]]
