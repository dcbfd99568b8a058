"""Which script a text is in, and the fonts that draw it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from treeviewer.base.errors import NotInstalledError, how_to_install

CJK = "CJK"
# Chinese, Japanese and Korean share characters, but not their shapes. Fonts of Noto, Windows and macOS.
CJK_FONTS = {
    "zh-Hans": ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC"),
    "zh-Hant": ("Noto Sans CJK TC", "Microsoft JhengHei", "PingFang TC"),
    "ja": ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans"),
    "ko": ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"),
}
# Not compiled here: such wide ranges take milliseconds, and most files never need them.
_CJK = "[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_KANA = "[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]"
_HANGUL = "[\u1100-\u11ff\u3131-\u318e\uac00-\ud7af]"
_NOTO_FONTS = {
    "Grek": "Noto Sans",
    "Cyrl": "Noto Sans",
    "Nkoo": "Noto Sans NKo",
    "Tibt": "Noto Serif Tibetan",
}
_INHERITED = "Zinh"


def has_cjk(text: str) -> bool:
    return max(text, default="") >= "\u1100" and bool(re.search(_CJK, text))


def cjk_language(texts: Iterable[str]) -> str:
    """A key of CJK_FONTS, or empty where the texts have no such characters."""
    if not has_cjk(text := "".join(texts)):
        return ""
    text = "".join(re.findall(_CJK, text))
    for language, letters in (("ko", _HANGUL), ("ja", _KANA)):
        if 10 * len(re.findall(letters, text)) >= len(text):  # Chinese may quote a word.
            return language
    simplified, traditional = (len(text.encode(charset, "ignore")) for charset in ("gb2312", "big5"))
    return "zh-Hant" if traditional > simplified else "zh-Hans"


@cache
def _script(character: str) -> str:
    if character < "\u0300":
        return ""
    if has_cjk(character):
        return CJK
    from fontTools import unicodedata

    code: str = unicodedata.script(character)
    if code == "Zyyy" and "\u0600" <= character < "\u2000":  # Shared punctuation, such as the Arabic comma.
        code = min(unicodedata.script_extension(character))
    return "" if code in ("Latn", "Zyyy", "Zzzz") else code


def script_runs(text: str) -> Iterator[tuple[str, str]]:
    """The text in runs, each with its ISO 15924 code, or CJK, or nothing for Latin and for symbols."""
    scripts: list[str] = []
    for character in text:
        script = _script(character)
        scripts.append(script if script != _INHERITED else scripts[-1] if scripts else "")
    for spaces in re.finditer(r"(?<=\S) +(?=\S)", text):
        if scripts[spaces.start() - 1] == scripts[spaces.end()]:
            scripts[spaces.start() : spaces.end()] = [scripts[spaces.end()]] * len(spaces[0])
    for script, run in groupby(zip(scripts, text, strict=True), key=lambda pair: pair[0]):
        yield script, "".join(character for _, character in run)


def scripts_in(text: str) -> list[str]:
    return sorted({_script(character) for character in set(text)} - {"", _INHERITED})


def script_name(script: str) -> str:
    from fontTools import unicodedata

    return CJK if script == CJK else str(unicodedata.script_name(script)).replace("_", " ")


def noto_font(script: str, language: str) -> str:
    """`language` is from `cjk_language`."""
    if script == CJK:
        return CJK_FONTS[language or "zh-Hans"][0]
    return _NOTO_FONTS.get(script) or f"Noto Sans {script_name(script)}"


def no_font_for(letter: str, language: str) -> NotInstalledError:
    script = next(iter(scripts_in(letter)), "")
    name = "Chinese, Japanese or Korean" if script == CJK else script_name(script or "Latn")
    font = noto_font(script, language or cjk_language([letter])) if script else "Noto Sans"
    package = "fonts-noto-cjk" if script == CJK else "fonts-noto-core"
    return NotInstalledError(
        f"No installed font has the {name} letter {letter} (U+{ord(letter):04X}), so it would be an empty "
        f"box. Install the font {font}. {how_to_install(package)}"
    )
