"""Texts, and the encodings that they are tried in."""

RUSSIAN = "Свежий хлеб и пироги каждый день с семи утра. Приходите к нам в гости, мы всегда вам рады!"
FRENCH = "Le cœur de l’été : crème brûlée à 5 €, près de la forêt où les élèves déjeunent déjà."
JAPANESE = "今日はとても良い天気ですね。東京の公園で、友達と一緒にお弁当を食べました。"
KOREAN = "오늘은 날씨가 정말 좋습니다. 친구들과 함께 공원에서 점심을 먹었습니다."
SIMPLIFIED = "今天的天气非常好，我们和朋友一起在公园里吃了午饭，然后去图书馆看书。"
TRADITIONAL = "今天的天氣非常好，我們和朋友一起在公園裡吃了午飯，然後去圖書館看書。"

# Text, the web's name, Python's name.
LEGACY = [
    (RUSSIAN, "windows-1251", "cp1251"),
    (RUSSIAN, "KOI8-R", "koi8-r"),
    (FRENCH, "windows-1252", "cp1252"),
    (JAPANESE, "Shift_JIS", "shift_jis"),
    (JAPANESE, "EUC-JP", "euc-jp"),
    (JAPANESE, "ISO-2022-JP", "iso-2022-jp"),
    (KOREAN, "EUC-KR", "euc-kr"),
    (SIMPLIFIED, "GBK", "gbk"),
    (TRADITIONAL, "Big5", "big5"),
]
MULTI_BYTE = ["Shift_JIS", "EUC-JP", "ISO-2022-JP", "EUC-KR", "GBK", "gb18030", "Big5", "UTF-8", "UTF-16LE", "UTF-32BE"]
