import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from evaluation.text.detokenizer import join_tokens

SENTENCES = [
    ("ca", "L'escola d'en Pau obre a les 10:30, amb una col·lecció nova."),
    ("ca", "Dona-me'l i porta'ls-hi, que s'ha fet tard."),
    ("ca", "Va dir: «No hi ha res», i l’home va marxar."),
    ("fr", "Aujourd'hui, l'école qu'il aime n'ouvre qu'à 9:05."),
    ("fr", "« C'est vrai ? », demande-t-il."),
    ("it", "L'anno scorso, dell'acqua un po' fredda."),
    ("pt", "Disse-lhe que dar-lhe-ia o livro, e fê-lo às 23:59:30."),
    ("es", "¿Vienes? ¡Sí! Cuesta 3,50 € (o $4)."),
    ("es", "Mira https://t.co/aB3_x-9 y www.example.org/a/b.html, por favor."),
    ("es", "Mira http://example.org/a?b=1&c=2 ahora."),
    ("es", "Ver https://example.org/ y luego https://example.org/a/."),
    ("es", "Ver https://example.org:8080/~ana/a%20b.pdf hoy."),
    ("es", "Ver https://es.wikipedia.org/wiki/San_Sebastián hoy."),
    ("es", "Ver pic.twitter.com/Ab12 y bit.ly/x1 hoy."),
    ("es", "RT @ana_88: #FelizLunes #DIY #MLS con @_pau hoy."),
    ("es", "Escribe a ana.p@example.org o a @ana@example.social."),
    ("es", "#1deMayo y #Año_Nuevo, #25N."),
    ("es", "Genial 😀👍🏽👨\u200d👩\u200d👧🇪🇸❤️ fin :)"),
    ("es", "El 12/03/2024 a 50 km/h y/o 20%."),
    ("en", "He said 'no' and didn't go; it's the players' day."),
    ("en", '"We call it "the wall" here, she said.'),
    ("en", "Use <unk> and </b> [sic] at AT&T | home."),
    ("de", "Er sagte: „Geht's gut?“ und ging um 8:15 Uhr."),
    ("eu", "“Brexit”-aren ondoren, % 20 igo da."),
    ("ko", "오늘은 날씨가 좋다, 그렇지?"),
    ("ru", "Он сказал: «Да, это так»."),
    ("tr", "İstanbul'da hava güzel, %20 yağmur var."),
    ("hi", "वह घर गया, और सो गया।"),
    ("ar", 'قال: "نعم"، ثم ذهب؟'),
    ("el", "Τι κάνεις; Καλά, ευχαριστώ."),
    ("nl", "De auto's zijn er, zo'n tien."),
    ("fa", "من می\u200cروم، تو چطور؟"),
    ("th", "สวัสดีครับ วันนี้อากาศดี"),
    ("cs", "Řekl: „Ano, 5 %.“"),
    ("zh", "他说：“你好，世界。”"),
]


@pytest.mark.parametrize("options", [{}, {"escape": False, "aggressive_dash_splits": True}])
@pytest.mark.parametrize(("lang", "sentence"), SENTENCES)
def test_moses_tokens_are_restored(lang, sentence, options):
    tokens = MosesTokenizer(lang).tokenize(sentence, return_str=True, **options)
    assert join_tokens([tokens], lang) == [sentence]


@pytest.mark.parametrize(
    ("lang", "tokens", "sentence"),
    [
        (
            "pt_BR",
            "Disse - lhe que dar - lhe - ia isso - talvez .",
            "Disse-lhe que dar-lhe-ia isso - talvez.",
        ),
        ("cat", "L&apos; escola", "L'escola"),
        ("ko-KR", "날씨가 좋다 .", "날씨가 좋다."),
        ("zh_CN", "我 喜欢 Podium 平台 。", "我喜欢 Podium 平台。"),
    ],
)
def test_any_tag_selects_the_rules_of_its_language(lang, tokens, sentence):
    assert join_tokens([tokens], lang) == [sentence]


token_strategy = st.sampled_from(
    [*"\"'«»“”’.,:/@#_-()%$·*<>", "l", "d'", "a", "10", "http", "😀", "中", "\u200d"]
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.lists(token_strategy, max_size=12), max_size=4),
    st.sampled_from(["ca", "fr", "en", "de", "pt", "zh"]),
)
def test_only_spaces_change_and_line_order_is_preserved(lines, lang):
    actual = join_tokens([" ".join(line) for line in lines], lang)
    expected = ["".join(line) for line in lines]
    assert [line.replace(" ", "") for line in actual] == expected
