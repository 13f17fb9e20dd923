"""Our translations are complete, and a user's .po file works or says what is wrong with it."""

import datetime

import pytest

from typer_app.errors import ScorecardError
from typer_app.locales import BUILT_IN, TEMPLATE, load_locale, update
from typer_app.locales.po_files import catalog_in
from typer_app.messages import ENGLISH, message, plural
from typer_app.report.labels import language_label, script_label
from typer_app.wording import joined, rate_with_interval, signed

DAY = datetime.date(2026, 8, 1)
SPEAKERS = 'msgid "{count} speaker"\nmsgid_plural "{count} speakers"\n'
HEADER = 'msgid ""\nmsgstr ""\n"Plural-Forms: {}\\n"\n'


@pytest.fixture(scope="module")
def template():
    return update.extracted()


def with_file(folder, text, tag="es", encoding="utf-8"):
    (folder / "locales").mkdir(exist_ok=True)
    (folder / "locales" / f"{tag}.po").write_bytes(text.encode(encoding))
    return load_locale(tag, folder)


@pytest.mark.parametrize(("tag", "forms"), [("fr", 2), ("ar", 6)])
def test_every_message_has_its_translation(template, tag, forms):
    catalog = update.built_in_catalogs()[BUILT_IN / f"{tag}.po"]
    assert catalog.num_plurals == forms
    assert list(update.unfinished(template, catalog)) == [], "run `make messages`, then translate"


def test_the_template_that_users_copy_has_every_message(template):
    shipped = catalog_in(TEMPLATE.read_text("utf-8"), TEMPLATE, "en")
    assert {(entry.id, entry.context) for entry in shipped} == {
        (entry.id, entry.context) for entry in template
    }, "run `make messages`"


def test_the_check_finds_what_is_missing_fuzzy_or_short_of_a_form(tmp_path):
    wanted = f'msgid "a"\nmsgstr ""\n\nmsgid "b"\nmsgstr ""\n\n{SPEAKERS}msgstr[0] ""\n'
    given = f'#, fuzzy\nmsgid "b"\nmsgstr "x"\n\n{SPEAKERS}msgstr[0] "x"\nmsgstr[1] "x"\n'
    catalogs = catalog_in(wanted, tmp_path, "en"), catalog_in(given, tmp_path, "ar")
    assert len(list(update.unfinished(*catalogs))) == 2 + 4


def test_numbers_and_dates_follow_the_locale():
    text = message("{n} | {day} | {gap}", n=12500, day=DAY, gap=signed(-0.015))
    assert text.in_locale(load_locale("French")) == "12\u202f500 | 1er\u00a0août\u00a02026 | −1,5"
    moroccan = load_locale("ar_MA")
    assert (moroccan.number(12500.5, 1), moroccan.date(DAY).split()[1]) == ("12.500,5", "غشت")
    assert load_locale("en") is ENGLISH


def test_figures_and_latin_names_keep_their_order_in_arabic():
    def marked(text):
        return (
            text.in_locale(load_locale("ar"))
            .replace("\u200f\u200e", "<")
            .replace("\u200e\u200f", ">")
        )

    assert marked(signed(-0.015)) == "<−1.5>"
    assert marked(rate_with_interval(0.1, 0.08, 0.12)) == "<10.0%> (<8.0–12.0%>)"
    assert marked(message("{a} | {b}", a="3.1-beta", b="أطلس")) == "<3.1-beta> | أطلس"


def test_languages_and_scripts_have_their_names():
    french, arabic = load_locale("fr"), load_locale("ar")
    names = joined([language_label(tag) for tag in ("en", "ary+fr", "bm")])
    assert names == "English, Darija + French and Bambara"
    assert names.in_locale(french) == "Anglais, darija + français et bambara"
    assert "الدارجة" in language_label("ary").in_locale(arabic)
    assert script_label("Nkoo").in_locale(arabic) in language_label("bm-Nkoo").in_locale(arabic)
    assert language_label("ary", "Our Darija").in_locale(french) == "Our Darija"
    assert language_label("house style").in_locale(french) == "house style"


def test_one_file_adds_a_language_as_an_editor_on_windows_saves_it(tmp_path):
    text = (
        f'msgid "better"\nmsgstr "mejor"\n\n{SPEAKERS}msgstr[0] "uno"\nmsgstr[1] "{{count}} más"\n'
    )
    text = HEADER.format("nplurals=2; plural=(n != 1);") + "\n" + text
    spanish = with_file(tmp_path, text.replace("\n", "\r\n"), encoding="utf-8-sig")
    counts = [plural("{count} speaker", "{count} speakers", n) for n in (1, 12000)]
    words = [text.in_locale(spanish) for text in (message("better"), message("worse"), *counts)]
    assert words == ["mejor", "worse", "uno", "12.000 más"]
    assert not spanish.is_model_written


def test_a_users_file_goes_before_ours_and_ours_fills_its_gaps(tmp_path):
    french = with_file(tmp_path, 'msgid "better"\nmsgstr "au top"\n', "fr")
    assert message("better").in_locale(french) == "au top"
    assert message("worse").in_locale(french) == message("worse").in_locale(load_locale("fr"))
    assert french.digest != load_locale("fr").digest


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (
            '\nmsgid "{rate} now"\nmsgstr "{taux} ya"\n',
            2,
            "has {taux}, where the English has {rate}",
        ),
        ('msgid "{rate} now"\nmsgstr "ya"\n', 1, "lacks {rate}"),
        ('msgid "{rate} now"\nmsgstr "{rate ya"\n', 1, "brace"),
        ('msgid "{rate} now"\nmsgstr "{rate:>9} ya"\n', 1, "has {rate:…}"),
        ('msgid "{noise:noise}"\nmsgstr "{noise}"\n', 1, "has {noise:…}"),
        (f'{SPEAKERS}msgstr[0] "uno"\n', 1, "lacks the plural form msgstr[1]"),
        ('msgid "a"\nmsgstr "b"\nhola\n', 3, "not a line of a .po file"),
        ('msgid "a"\nmsgstr "b\n', 2, "not a line of a .po file"),
        ('msgid "a"\nmsgstr b\n', 2, "not a line of a .po file"),
        (HEADER.format("nplurals=2; plural=n +;"), None, "plural rule"),
        (HEADER.format("nplurals=2; plural=n;"), None, "more forms"),
        (HEADER.format("nplurals=INTEGER; plural=EXPRESSION;"), None, "header"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, text, line, cause):
    with pytest.raises(ScorecardError) as refusal:
        with_file(tmp_path, text)
    assert cause in refusal.value.cause
    assert (refusal.value.path.name, refusal.value.line) == ("es.po", line)


@pytest.mark.parametrize("tag", ["es", "../fr", "klingonese", "", "ary+fr"])
def test_a_locale_without_a_translation_is_refused(tag, tmp_path):
    with pytest.raises(ScorecardError):
        load_locale(tag, tmp_path)
