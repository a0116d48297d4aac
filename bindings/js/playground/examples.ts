// What the page offers to try. The files are encoded when they are asked for.

export const EXAMPLE_FILES = [
  {
    title: "Russian subtitles",
    name: "film.srt",
    encoding: "windows-1251",
    text: "1\n00:00:04,000 --> 00:00:07,500\nПоезд отправляется через пять минут. Ты взял билеты?\n",
  },
  {
    title: "Czech spreadsheet",
    name: "customers.csv",
    encoding: "windows-1250",
    text: "Jméno;Město;Poznámka\r\nJiří Šťastný;České Budějovice;Žádá novou fakturu\r\nRůžena Dvořáková;Plzeň;Přijde ve čtvrtek\r\n",
  },
  {
    title: "Japanese web page",
    name: "bakery.html",
    encoding: "Shift_JIS",
    text: '<!doctype html>\n<meta charset="Shift_JIS">\n<title>町のパン屋</title>\n<p>毎朝七時から、焼きたてのパンをご用意しております。</p>\n',
  },
  {
    title: "Arabic letter",
    name: "letter.txt",
    encoding: "windows-1256",
    text: "صديقي العزيز،\nوصلت إلى القاهرة يوم 12 مارس، والطقس هنا جميل جدا.\nأتمنى أن أراك قريبا!\n",
  },
];

export const EXAMPLE_TEXTS = [
  { title: "An e-mail", text: "Dear ZoÃ«,\nWeâ€™ll meet at the cafÃ© in SÃ£o Paulo â€” itâ€™s only â‚¬5 ðŸ˜€" },
  { title: "Garbled twice", text: "Le garÃƒÂ§on a commandÃƒÂ© une crÃƒÂ¨me brÃƒÂ»lÃƒÂ©e." },
  { title: "Russian", text: "Ñïàñèáî çà ïèñüìî, ìû îòâåòèì âàì çàâòðà óòðîì." },
  { title: "Lost letters", text: "Herr M�ller aus K�ln f�hrt nach M�nchen und kommt sp�ter zur�ck.", guess: true },
];
