"""The names of the months, as dates write them in the common languages."""

import unicodedata

#: For each language, the months in order. A slash separates the forms of one month.
_NAMES = {
    "en": "january february march april may june july august september october november december",
    "ar": "يناير/جانفي فبراير/شباط/فيفري مارس/آذار أبريل/نيسان/أفريل مايو/أيار/ماي"
    " يونيو/حزيران/جوان"
    " يوليو/تموز/جويلية أغسطس/آب/أوت سبتمبر/أيلول أكتوبر نوفمبر ديسمبر",
    "bg": "януари февруари март април май юни юли август септември октомври ноември декември",
    "ca": "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "cs": "ledna února března dubna května června července srpna září října listopadu prosince",
    "da": "januar februar marts/mars april maj juni juli august september oktober november"
    " desember",
    "de": "januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september oktober"
    " november dezember",
    "el": "ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου σεπτεμβρίου"
    " οκτωβρίου νοεμβρίου δεκεμβρίου",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre"
    " diciembre",
    "fi": "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta"
    " syyskuuta lokakuuta marraskuuta joulukuuta",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "he": "בינואר בפברואר במרץ באפריל במאי ביוני ביולי באוגוסט בספטמבר באוקטובר בנובמבר בדצמבר",
    "hi": "जनवरी फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर/सितम्बर अक्टूबर नवंबर/नवम्बर दिसंबर/दिसम्बर",
    "hr": "siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada studenoga"
    " prosinca",
    "hu": "január február március április május június július augusztus szeptember október november"
    " december",
    "id": "januari februari maret april mei juni juli agustus september oktober november desember",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre"
    " dicembre",
    "nl": "januari februari maart/mrt april mei juni juli augustus september oktober november"
    " december",
    "pl": "stycznia/styczeń lutego/luty marca/marzec kwietnia/kwiecień maja czerwca/czerwiec"
    " lipca/lipiec sierpnia/sierpień września/wrzesień października listopada grudnia/grudzień",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro"
    " dezembro",
    "ro": "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie"
    " decembrie",
    "ru": "января/январь февраля/февраль марта апреля/апрель мая июня/июнь июля/июль августа"
    " сентября/сентябрь октября/октябрь ноября/ноябрь декабря/декабрь",
    "sk": "januára februára marca apríla mája júna júla augusta/avgusta septembra októbra novembra"
    " decembra",
    "sv": "januari februari mars april maj juni juli augusti september oktober november december",
    "th": "มกราคม/ม.ค กุมภาพันธ์/ก.พ มีนาคม/มี.ค เมษายน/เม.ย พฤษภาคม/พ.ค มิถุนายน/มิ.ย กรกฎาคม/ก.ค"
    " สิงหาคม/ส.ค กันยายน/ก.ย ตุลาคม/ต.ค พฤศจิกายน/พ.ย ธันวาคม/ธ.ค",
    "tr": "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "uk": "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
}
_SHORTEST_ABBREVIATION = 3


def _folded(word: str) -> str:
    """Without case or accents, which sites often leave out."""
    letters = unicodedata.normalize("NFD", word.casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _tabulate() -> dict[str, dict[str, int]]:
    """For each name and each abbreviation, its month in each language that has it."""
    table: dict[str, dict[str, int]] = {}
    for language, names in _NAMES.items():
        for month, forms in enumerate(names.split(), 1):
            for name in map(_folded, forms.split("/")):
                for length in range(min(_SHORTEST_ABBREVIATION, len(name)), len(name) + 1):
                    months = table.setdefault(name[:length], {})
                    # An abbreviation of two months, such as the French "jui", stands for neither.
                    months[language] = month if months.get(language, month) == month else 0
    return table


_MONTHS = _tabulate()


def month_named(word: str, language: str) -> int | None:
    """Where languages disagree, as on "listopada", the page's language decides."""
    months = _MONTHS.get(word.lower()) or _MONTHS.get(_folded(word), {})
    if month := months.get(language) or months.get("en"):
        return month
    meanings = set(months.values())
    return meanings.pop() or None if len(meanings) == 1 else None
